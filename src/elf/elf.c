#include "elf/elf.h"

#include <sys/auxv.h>

Error *bad_input(const ElfFile *elf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *cause = xvformat(format, args);
    va_end(args);
    Error *error = error_new("%s: %s", elf->path, cause);
    free(cause);
    return error;
}

static Error *truncated(const ElfFile *elf)
{
    return bad_input(elf, "is truncated or damaged; get a whole copy of it");
}

static const char *machine_name(const uint8_t *file)
{
    bool big_endian = file[EI_DATA] == ELFDATA2MSB;
    return foreign_machine_name(file[18 + big_endian] | file[19 - big_endian] << 8);
}

static Error *read_header(ElfFile *elf, bool is_program)
{
    if (elf->size >= 2 && memcmp(elf->data, "#!", 2) == 0)
        return bad_input(elf, "is a script, not an ELF file; name the program that runs it");
    if (elf->size < SELFMAG || memcmp(elf->data, ELFMAG, SELFMAG) != 0)
        return bad_input(elf, "is not an ELF file; name an executable or a shared library");
    if (elf->size < sizeof elf->header)
        return truncated(elf);
    if (elf->size > MAX_FILE_BYTES)
        return bad_input(elf, "is larger than the limit of 16 GiB");
    memcpy(&elf->header, elf->data, sizeof elf->header);
    const Elf64_Ehdr *header = &elf->header;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_machine != ELF_MACHINE)
        return bad_input(elf, "is built for %s; only " ARCH_NAME " is supported",
                         machine_name(elf->data));
    if (is_program && header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return bad_input(elf, "is %s; name a linked executable or a shared library",
                         header->e_type == ET_REL ? "an object file" : "not a program");
    if (header->e_phnum > MAX_SEGMENTS || header->e_shnum > MAX_SECTIONS)
        return bad_input(elf, "has more than the limit of %d segments or %d sections", MAX_SEGMENTS,
                         MAX_SECTIONS);
    return NULL;
}

static Error *read_segments(ElfFile *elf)
{
    const Elf64_Ehdr *header = &elf->header;
    if (header->e_phentsize != sizeof(Elf64_Phdr) ||
        !range_fits(header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr), elf->size))
        return truncated(elf);
    VEC_APPEND(&elf->segments, elf->data + header->e_phoff, header->e_phnum);
    uint64_t end = 0;
    VEC_EACH (segment, &elf->segments) {
        if (segment->p_filesz == 0)
            segment->p_offset = segment->p_offset > MAX_FILE_BYTES ? 0 : segment->p_offset;
        else if (!range_fits(segment->p_offset, segment->p_filesz, elf->size))
            return truncated(elf);
        if (segment->p_type != PT_LOAD)
            continue;
        if (!range_fits(segment->p_vaddr, segment->p_memsz, MAX_ADDRESS))
            return bad_input(elf, "is loaded outside user space, as a kernel is");
        if (segment->p_filesz > segment->p_memsz || segment->p_vaddr < end)
            return bad_input(elf, "is damaged: its segments overlap or are out of order");
        end = segment->p_vaddr + segment->p_memsz;
    }
    return end ? NULL : bad_input(elf, "has nothing to load; name an executable or a library");
}

static Error *check_section_sizes(const ElfFile *elf)
{
    uint64_t total = 0;
    VEC_EACH (section, &elf->sections) {
        const Elf64_Shdr *header = &section->header;
        if (header->sh_type == SHT_NOBITS || header->sh_type == SHT_NULL)
            continue;
        if (!range_fits(header->sh_offset, header->sh_size, elf->size))
            return truncated(elf);
        if ((header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM) &&
            header->sh_size / sizeof(Elf64_Sym) > MAX_SYMBOLS)
            return bad_input(elf, "has more than the limit of %d symbols", MAX_SYMBOLS);
        total += header->sh_size;
    }
    // Otherwise the work of scanning the sections is not bounded by the file's size.
    return total > 2 * elf->size ? bad_input(elf, "is damaged: its sections overlap") : NULL;
}

static Error *read_sections(ElfFile *elf)
{
    const Elf64_Ehdr *header = &elf->header;
    if (header->e_shnum == 0)
        return NULL;
    if (header->e_shentsize != sizeof(Elf64_Shdr) || header->e_shstrndx >= header->e_shnum ||
        !range_fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), elf->size))
        return truncated(elf);
    VEC_ZEROED(&elf->sections, header->e_shnum);
    const uint8_t *record = elf->data + header->e_shoff;
    VEC_EACH (section, &elf->sections) {
        memcpy(&section->header, record, sizeof section->header);
        record += sizeof section->header;
    }
    TRY(check_section_sizes(elf));
    VEC_EACH (section, &elf->sections)
        section->name = elf_string(elf, header->e_shstrndx, section->header.sh_name);
    return NULL;
}

static Error *read_dynamic(ElfFile *elf)
{
    const Elf64_Phdr *segment = elf_segment(elf, PT_DYNAMIC);
    if (!segment || segment->p_filesz == 0)
        return NULL;
    Cursor in = cursor_over(elf->data + segment->p_offset, segment->p_filesz, 0);
    while (elf->dynamic.count <= MAX_DYNAMIC_TAGS) {
        Elf64_Dyn entry = {.d_tag = cursor_int(&in, 8)};
        entry.d_un.d_val = cursor_uint(&in, 8);
        if (entry.d_tag == DT_NULL || in.failed)
            return NULL;
        VEC_PUSH(&elf->dynamic, entry);
    }
    return bad_input(elf, "has more than the limit of %d dynamic tags", MAX_DYNAMIC_TAGS);
}

Error *elf_parse(const char *path, const uint8_t *data, size_t size, ElfFile *elf)
{
    *elf = (ElfFile){.path = path, .data = data, .size = size};
    TRY(read_header(elf, true));
    TRY(read_segments(elf));
    TRY(read_sections(elf));
    return read_dynamic(elf);
}

Error *elf_parse_sections(const char *path, const uint8_t *data, size_t size, ElfFile *elf)
{
    *elf = (ElfFile){.path = path, .data = data, .size = size};
    TRY(read_header(elf, false));
    return read_sections(elf);
}

Error *elf_open(const char *path, ElfFile *elf)
{
    *elf = (ElfFile){0};
    MappedFile file;
    TRY(file_map(path, &file));
    Error *error = elf_parse(path, file.data, file.size, elf);
    elf->file = file;
    return error;
}

Error *elf_open_vdso(const char *name, ElfFile *elf)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    size_t size = header ? header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) : 0;
    return elf_parse(name, (const uint8_t *)header, size, elf);
}

void elf_deinit(ElfFile *elf)
{
    file_unmap(&elf->file);
    VEC_FREE(&elf->segments);
    VEC_FREE(&elf->sections);
    VEC_FREE(&elf->dynamic);
}

const Section *elf_section(const ElfFile *elf, const char *name)
{
    VEC_EACH (section, &elf->sections)
        if (strcmp(section->name, name) == 0)
            return section;
    return NULL;
}

const Section *elf_section_of_type(const ElfFile *elf, uint32_t type)
{
    VEC_EACH (section, &elf->sections)
        if (section->header.sh_type == type)
            return section;
    return NULL;
}

const Elf64_Phdr *elf_segment(const ElfFile *elf, uint32_t type)
{
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == type)
            return segment;
    return NULL;
}

const Elf64_Phdr *elf_load_at(const ElfFile *elf, uint64_t address)
{
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz)
            return segment;
    return NULL;
}

const Elf64_Dyn *elf_dynamic(const ElfFile *elf, int64_t tag)
{
    VEC_EACH (entry, &elf->dynamic)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

Cursor elf_section_bytes(const ElfFile *elf, const Section *section)
{
    if (!section || section->header.sh_type == SHT_NOBITS || section->header.sh_type == SHT_NULL)
        return (Cursor){0};
    const Elf64_Shdr *header = &section->header;
    return cursor_over(elf->data + header->sh_offset, header->sh_size, header->sh_addr);
}

Cursor elf_bytes_at(const ElfFile *elf, uint64_t address)
{
    const Elf64_Phdr *load = elf_load_at(elf, address);
    if (!load || address - load->p_vaddr >= load->p_filesz)
        return (Cursor){.base = address};
    uint64_t skip = address - load->p_vaddr;
    return cursor_over(elf->data + load->p_offset + skip, load->p_filesz - skip, address);
}

const char *elf_string(const ElfFile *elf, uint32_t table, uint64_t offset)
{
    if (table >= elf->sections.count)
        return "";
    Cursor in = elf_section_bytes(elf, &elf->sections.items[table]);
    // Finding the end of each name would read the whole table.
    if (offset < in.size && in.data[in.size - 1] == 0)
        return (const char *)in.data + offset;
    cursor_seek(&in, offset);
    return cursor_string(&in);
}

bool elf_is_constant(const ElfFile *elf, uint64_t address)
{
    const Elf64_Phdr *load = elf_load_at(elf, address);
    if (!load || !(load->p_flags & PF_W))
        return load != NULL;
    const Elf64_Phdr *relro = elf_segment(elf, PT_GNU_RELRO);
    return relro && address - relro->p_vaddr < relro->p_memsz;
}

uint64_t elf_end_address(const ElfFile *elf)
{
    uint64_t end = 0;
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD)
            end = segment->p_vaddr + segment->p_memsz;
    return end;
}

bool elf_next_note(const Section *section, Cursor *in, Note *note)
{
    uint64_t alignment = section->header.sh_addralign == 8 ? 8 : 4;
    uint64_t owner_size = cursor_uint(in, 4);
    uint64_t size = cursor_uint(in, 4);
    note->type = (uint32_t)cursor_uint(in, 4);
    Cursor owner = cursor_slice(in, owner_size);
    note->owner = cursor_string(&owner);
    cursor_seek(in, MIN(align_up(in->at, alignment), in->size));
    note->contents = cursor_slice(in, size);
    cursor_seek(in, MIN(align_up(in->at, alignment), in->size));
    return !in->failed;
}

static Cursor gnu_note(const ElfFile *elf, uint32_t type)
{
    VEC_EACH (section, &elf->sections) {
        Cursor in = elf_section_bytes(elf, section);
        Note note;
        while (section->header.sh_type == SHT_NOTE && elf_next_note(section, &in, &note))
            if (note.type == type && strcmp(note.owner, "GNU") == 0)
                return note.contents;
    }
    return (Cursor){0};
}

Cursor elf_build_id(const ElfFile *elf)
{
    return gnu_note(elf, NT_GNU_BUILD_ID);
}

bool elf_allows_shadow_stack(const ElfFile *elf)
{
    Cursor in = gnu_note(elf, NT_GNU_PROPERTY_TYPE_0);
    while (cursor_left(&in) && !in.failed) {
        uint32_t type = (uint32_t)cursor_uint(&in, 4);
        Cursor data = cursor_slice(&in, align_up(cursor_uint(&in, 4), WORD_BYTES));
        if (property_allows_shadow_stack(type, (uint32_t)cursor_uint(&data, 4)))
            return true;
    }
    return false;
}
