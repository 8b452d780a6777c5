#include "dwarf/debug_sections.h"

#include <zlib.h>
#include <zstd.h>

enum {
    // Deflate cannot exceed this, and zstd does not on real debug information.
    MAX_COMPRESSION_RATIO = 1032,
    FASTEST_LEVEL = 1,
};

const char *debug_section_name(DebugKind kind)
{
    static const char *const names[] = {
#define X(kind, name) ".debug_" name,
        DEBUG_SECTIONS(X)
#undef X
    };
    return names[kind];
}

static bool has_gnu_compression(const Section *section)
{
    return starts_with(section->name, ".zdebug_");
}

const Section *debug_section(const ElfFile *elf, const char *name)
{
    VEC_EACH (section, &elf->sections) {
        bool is_named = has_gnu_compression(section) ? strcmp(section->name + 2, name + 1) == 0
                                                     : strcmp(section->name, name) == 0;
        if (is_named && section->header.sh_type == SHT_PROGBITS && section->header.sh_size &&
            !(section->header.sh_flags & SHF_ALLOC))
            return section;
    }
    return NULL;
}

static uint64_t read_compression_header(const Section *section, Cursor *in, uint64_t *size)
{
    if (has_gnu_compression(section)) {
        cursor_take(in, strlen("ZLIB"));
        *size = __builtin_bswap64(cursor_uint(in, 8));
        return COMPRESSION_ZLIB;
    }
    if (!(section->header.sh_flags & SHF_COMPRESSED))
        return COMPRESSION_NONE;
    uint32_t type = (uint32_t)cursor_uint(in, 8);
    *size = cursor_uint(in, 8);
    cursor_uint(in, 8);
    return type;
}

static bool decompress(Compression compression, const Cursor *in, uint8_t *out, size_t size)
{
    if (compression == COMPRESSION_ZSTD)
        return ZSTD_decompress(out, size, in->data + in->at, cursor_left(in)) == size;
    uLongf written = size;
    return uncompress(out, &written, in->data + in->at, cursor_left(in)) == Z_OK && written == size;
}

bool debug_section_read(const ElfFile *elf, const Section *section, SectionContents *contents)
{
    *contents = (SectionContents){0};
    if (!section)
        return true;
    Cursor in = elf_section_bytes(elf, section);
    uint64_t size = in.size;
    uint64_t compression = read_compression_header(section, &in, &size);
    if (in.failed || compression > COMPRESSION_ZSTD || size > MAX_FILE_BYTES ||
        size / MAX_COMPRESSION_RATIO > in.size)
        return false;
    contents->compression = (Compression)compression;
    if (compression == COMPRESSION_NONE) {
        contents->bytes = cursor_over(in.data, in.size, 0);
        return true;
    }
    // The size is only a claim so far, so running out of memory must not end the program.
    contents->owned = malloc(size + 1);
    contents->bytes = cursor_over(contents->owned, size, 0);
    return contents->owned && decompress((Compression)compression, &in, contents->owned, size);
}

static bool read_section(const ElfFile *elf, DebugKind kind, DebugSections *sections)
{
    SectionContents contents;
    bool ok = debug_section_read(elf, debug_section(elf, debug_section_name(kind)), &contents);
    sections->bytes[kind] = contents.bytes;
    sections->owned[kind] = contents.owned;
    if (kind == DEBUG_INFO)
        sections->compression = contents.compression;
    return ok;
}

bool debug_sections_read(const ElfFile *elf, DebugSections *sections)
{
    *sections = (DebugSections){0};
    for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        if (kind != DEBUG_ARANGES && !read_section(elf, kind, sections))
            return false;
    return true;
}

void debug_sections_deinit(DebugSections *sections)
{
    for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        free(sections->owned[kind]);
}

bool debug_section_compress(Buffer *out, const Buffer *bytes, Compression compression)
{
    if (compression == COMPRESSION_NONE)
        return false;
    Elf64_Chdr header = {compression, .ch_size = bytes->count, .ch_addralign = 1};
    VEC_RESERVE(out, out->count + sizeof header + bytes->count);
    uint8_t *to = out->items + out->count + sizeof header;
    uLongf size = bytes->count;
    if (compression == COMPRESSION_ZSTD) {
        size = ZSTD_compress(to, size, bytes->items, bytes->count, FASTEST_LEVEL);
        if (ZSTD_isError(size))
            return false;
    } else if (compress2(to, &size, bytes->items, bytes->count, FASTEST_LEVEL) != Z_OK) {
        return false;
    }
    memcpy(out->items + out->count, &header, sizeof header);
    out->count += sizeof header + size;
    return true;
}

Cursor debug_read_contribution(Cursor *in, uint8_t *offset_size)
{
    uint64_t length = cursor_uint(in, 4);
    *offset_size = length == UINT32_MAX ? 8 : 4;
    return cursor_slice(in, length == UINT32_MAX ? cursor_uint(in, 8) : length);
}

size_t debug_start_contribution(Buffer *out, uint8_t offset_size)
{
    buffer_fill(out, 0xff, offset_size == 8 ? 12 : 4);
    return out->count;
}

void debug_finish_contribution(Buffer *out, size_t start, uint8_t offset_size)
{
    store_uint(out->items + start - offset_size, out->count - start, offset_size);
}
