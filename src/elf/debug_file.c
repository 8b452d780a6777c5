#include "elf/debug_file.h"

#include "base/buffer.h"

#include <dlfcn.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MAX_BUILD_ID_BYTES = 64,
    MAX_UNPACKED_BYTES = 1 << 30,
};

// What the file must match.
typedef struct {
    const ElfFile *owner;
    Cursor id;
    uint32_t checksum;  // if there is no ID
    bool has_checksum;
} Wanted;

static void release_contents(DebugFile *debug)
{
    elf_deinit(&debug->elf);
    file_unmap(&debug->file);
    free(debug->unpacked);
    free(debug->path);
    *debug = (DebugFile){.mismatch = debug->mismatch, .problem = debug->problem};
}

void debug_file_close(DebugFile *debug)
{
    release_contents(debug);
    free(debug->mismatch);
    error_destroy(debug->problem);
    *debug = (DebugFile){0};
}

char *build_id_text(Cursor id)
{
    Buffer text = {0};
    for (size_t i = 0; i < id.size; i++)
        buffer_format(&text, "%02x", id.data[i]);
    return buffer_text(&text);
}

bool debug_file_open_path(char *path, DebugFile *debug)
{
    debug->path = path;
    Error *error = file_map(path, &debug->file);
    if (!error)
        error = elf_parse_sections(path, debug->file.data, debug->file.size, &debug->elf);
    if (!error)
        return true;
    if (!debug->problem && access(path, F_OK) == 0)
        debug->problem = error;
    else
        error_destroy(error);
    release_contents(debug);
    return false;
}

// DWARF 5's .debug_sup: a version, a flag, a name and a checksum.
static const char *read_supplement_link(const ElfFile *elf, Cursor *checksum)
{
    Cursor in = elf_section_bytes(elf, elf_section(elf, ".debug_sup"));
    cursor_take(&in, 3);
    const char *name = cursor_string(&in);
    *checksum = cursor_slice(&in, cursor_uleb(&in));
    return name;
}

static bool matches(const Wanted *wanted, const DebugFile *debug)
{
    if (wanted->id.size == 0)
        return !wanted->has_checksum ||
               crc32_z(0, debug->file.data, debug->file.size) == wanted->checksum;
    Cursor id = elf_build_id(&debug->elf);
    if (id.size == 0)
        read_supplement_link(&debug->elf, &id);
    return wanted->id.size == id.size && memcmp(wanted->id.data, id.data, id.size) == 0;
}

// Takes ownership of `path`.
static bool try_open(const Wanted *wanted, char *path, DebugFile *debug)
{
    if (!debug_file_open_path(path, debug))
        return false;
    bool is_owner = file_is_same(path, wanted->owner->path);
    if (!is_owner && matches(wanted, debug))
        return true;
    if (!is_owner && !debug->mismatch)
        debug->mismatch = xstrdup(path);
    release_contents(debug);
    return false;
}

static bool has_usable_id(const Wanted *wanted)
{
    return wanted->id.size >= 2 && wanted->id.size <= MAX_BUILD_ID_BYTES;
}

static bool open_by_build_id(const Wanted *wanted, const char *folder, DebugFile *debug)
{
    if (!folder || !has_usable_id(wanted))
        return false;
    char *id = build_id_text(wanted->id);
    char *path = xformat("%s/.build-id/%.2s/%s.debug", folder, id, id + 2);
    free(id);
    return try_open(wanted, path, debug);
}

// The folder that the file is really in, or NULL. The caller frees it.
static char *real_folder(const ElfFile *elf)
{
    char *real = realpath(elf->path, NULL);
    char *folder = real ? path_folder(real) : NULL;
    free(real);
    return folder;
}

static bool open_by_link(const Wanted *wanted, const char *name, const char *root, DebugFile *debug)
{
    char *folder = name[0] ? real_folder(wanted->owner) : NULL;
    if (!folder)
        return false;
    bool found = try_open(wanted, xformat("%s/%s", folder, name), debug) ||
                 try_open(wanted, xformat("%s/.debug/%s", folder, name), debug) ||
                 (root && try_open(wanted, xformat("%s/%s", root, name), debug)) ||
                 (root && try_open(wanted, xformat("%s%s/%s", root, folder, name), debug)) ||
                 try_open(wanted, xformat(SYSTEM_DEBUG_FOLDER "%s/%s", folder, name), debug);
    free(folder);
    return found;
}

// The client library brings curl and TLS with it, so it is loaded only for those who ask.
static void download(const Wanted *wanted, DebugFile *debug)
{
    void *library = dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_NODELETE);
    void *(*begin)(void) = library ? dlsym(library, "debuginfod_begin") : NULL;
    void (*end)(void *) = library ? dlsym(library, "debuginfod_end") : NULL;
    int (*find)(void *, const uint8_t *, int, char **) =
        library ? dlsym(library, "debuginfod_find_debuginfo") : NULL;
    void *client = begin && end && find ? begin() : NULL;
    if (client) {
        char *path = NULL;
        int fd = find(client, wanted->id.data, (int)wanted->id.size, &path);
        if (fd >= 0) {
            close(fd);
            try_open(wanted, path, debug);
        }
        end(client);
    } else if (!debug->problem) {
        debug->problem = error_new("debuginfod needs libdebuginfod.so.1; install it");
    }
    if (library)
        dlclose(library);
}

static bool open_in_folders(const Wanted *wanted, const DebugSearch *search, DebugFile *debug)
{
    return open_by_build_id(wanted, search->folder, debug) ||
           open_by_build_id(wanted, SYSTEM_DEBUG_FOLDER, debug);
}

// Links in another root are not resolved, since they might lead out of it.
static void open_under_root(const Wanted *wanted, const char *name, const char *root,
                            DebugFile *debug)
{
    char *system = xformat("%s" SYSTEM_DEBUG_FOLDER, root);
    char *folder = path_folder(wanted->owner->path);
    if (!open_by_build_id(wanted, system, debug) && name[0] &&
        !try_open(wanted, xformat("%s%s/%s", root, folder, name), debug) &&
        !try_open(wanted, xformat("%s%s/.debug/%s", root, folder, name), debug))
        try_open(wanted, xformat("%s%s/%s", system, folder, name), debug);
    free(folder);
    free(system);
}

void debug_file_search(const ElfFile *elf, const DebugSearch *search, DebugFile *debug)
{
    *debug = (DebugFile){0};
    Wanted wanted = {elf, .id = elf_build_id(elf)};
    Cursor link = elf_section_bytes(elf, elf_section(elf, ".gnu_debuglink"));
    const char *name = cursor_string(&link);
    // A link with folders in it is followed only to a file that the build ID will vouch for.
    name = wanted.id.size && name[0] == '.' ? name : path_name(name);
    cursor_seek(&link, align_up(link.at, 4));
    wanted.checksum = (uint32_t)cursor_uint(&link, 4);
    wanted.has_checksum = !link.failed;
    if (search->file)
        try_open(&wanted, xstrdup(search->file), debug);
    else if (search->root)
        open_under_root(&wanted, link.failed ? "" : name, search->root, debug);
    else if (!open_in_folders(&wanted, search, debug) &&
             !open_by_link(&wanted, link.failed ? "" : name, search->folder, debug) &&
             search->use_debuginfod && has_usable_id(&wanted))
        download(&wanted, debug);
}

void debug_file_open(const ElfFile *elf, DebugFile *debug)
{
    debug_file_search(elf, &(DebugSearch){0}, debug);
}

// A whole tree may have moved, so each ending of the path is tried from the holder's folder.
static bool open_moved(const Wanted *wanted, const char *name, const char *root, DebugFile *debug)
{
    for (const char *ending = name; wanted->id.size && (ending = strchr(ending, '/'));)
        if (open_by_link(wanted, ++ending, root, debug))
            return true;
    return false;
}

const char *debug_file_open_shared(const ElfFile *holder, const DebugSearch *search,
                                   DebugFile *debug)
{
    *debug = (DebugFile){0};
    Cursor link = elf_section_bytes(holder, elf_section(holder, ".gnu_debugaltlink"));
    const char *name = cursor_string(&link);
    Wanted wanted = {holder, .id = cursor_slice(&link, cursor_left(&link))};
    if (!name[0])
        name = read_supplement_link(holder, &wanted.id);
    if (!name[0])
        return NULL;
    // A package that is unpacked elsewhere still names the system's folder.
    size_t prefix = strlen(SYSTEM_DEBUG_FOLDER);
    const char *inner = strncmp(name, SYSTEM_DEBUG_FOLDER, prefix) == 0 ? name + prefix : name;
    if (!(name[0] == '/' && try_open(&wanted, xstrdup(name), debug)) &&
        !open_by_link(&wanted, inner, search->folder, debug) &&
        !open_moved(&wanted, name, search->folder, debug) &&
        !open_in_folders(&wanted, search, debug) && search->use_debuginfod &&
        has_usable_id(&wanted))
        download(&wanted, debug);
    return name;
}

static bool unpack_xz(Cursor in, Buffer *out)
{
    lzma_stream stream = {.next_in = in.data, .avail_in = in.size};
    lzma_ret status = lzma_stream_decoder(&stream, MAX_UNPACKED_BYTES, 0);
    while (status == LZMA_OK && out->count < MAX_UNPACKED_BYTES) {
        VEC_RESERVE(out, out->count + in.size);
        stream.next_out = out->items + out->count;
        stream.avail_out = out->capacity - out->count;
        status = lzma_code(&stream, LZMA_FINISH);
        out->count = stream.total_out;
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

static void open_embedded(const ElfFile *elf, DebugFile *embedded)
{
    Cursor packed = elf_section_bytes(elf, elf_section(elf, ".gnu_debugdata"));
    Buffer image = {0};
    bool is_whole = packed.size && unpack_xz(packed, &image);
    embedded->unpacked = image.items;
    if (is_whole)
        embedded->problem = elf_parse_sections(elf->path, image.items, image.count, &embedded->elf);
    if (embedded->problem)
        release_contents(embedded);
}

void read_stripped_symbols(const ElfFile *elf, const DebugFile *debug, DebugFile *embedded,
                           Symbols *symbols)
{
    *embedded = (DebugFile){0};
    const ElfFile *holder = &debug->elf;
    if (!elf_section_of_type(holder, SHT_SYMTAB)) {
        open_embedded(elf, embedded);
        holder = &embedded->elf;
    }
    elf_read_symbols(holder, elf_section_of_type(holder, SHT_SYMTAB), symbols);
}
