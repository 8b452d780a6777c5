#include "recording/binaries.h"

#include "dwarf/debug_sections.h"
#include "elf/debug_file.h"
#include "os/proc.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    MAX_IMAGE_BYTES = 256 << 20
};

static const char deleted_mark[] = " (deleted)";

static uint64_t key_of(const char *path, Cursor build_id, uint64_t time)
{
    uint64_t seed = XXH3_64bits_withSeed(build_id.data, build_id.size, time);
    return XXH3_64bits_withSeed(path, strlen(path), seed);
}

static bool names_a_file(const char *path)
{
    return path[0] == '/' && path[1] != '/';
}

// Runtimes that map their code twice give it a file with no name, and so do loaders for huge pages.
bool is_anonymous(const char *path)
{
    static const char *const starts[] = {"/memfd:", "/dev/zero", "/anon_hugepage", "/SYSV"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(path, starts[i]))
            return true;
    return !names_a_file(path) || strstr(path, "/libhugetlbfs.tmp.");
}

void binaries_map(Binaries *binaries, Space *space, const Event *event)
{
    const Mapping *old = space_find(space, event->address);
    // A program that moves its code to huge pages puts anonymous memory in its place.
    if (is_anonymous(event->name) && old && old->module == space->program &&
        event->address + event->size <= old->address + old->size)
        return;
    uint64_t time = names_a_file(event->name) ? file_change_time(event->name) : 0;
    uint64_t *number = map_at(&binaries->names_by_key, key_of(event->name, event->build_id, time));
    if (!*number) {
        MappedName name = {.path = xstrdup(event->name)};
        if (event->build_id.size)
            buffer_bytes(&name.build_id, event->build_id.data, event->build_id.size);
        VEC_PUSH(&binaries->names, name);
        *number = binaries->names.count;
    }
    space_map(space, event, (uint32_t)(*number - 1));
}

static Cursor wanted_id(const MappedName *name)
{
    return cursor_over(name->build_id.items, name->build_id.count, 0);
}

static bool is_same_bytes(Cursor a, Cursor b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static bool try_path(const MappedName *name, const char *path, ElfFile *file)
{
    Error *error = elf_open(path, file);
    file->path = name->path;
    bool is_right =
        !error && (!name->build_id.count || is_same_bytes(elf_build_id(file), wanted_id(name)));
    error_destroy(error);
    if (!is_right) {
        elf_deinit(file);
        *file = (ElfFile){0};
    }
    return is_right;
}

static bool links_to(const char *link, const char *path)
{
    char target[PATH_MAX] = "";
    return readlink(link, target, sizeof target - 1) > 0 && strcmp(target, path) == 0;
}

// The process may have other mounts, and the file may have been deleted or replaced. Returns
// whether its path leads to it from here.
static bool open_mapped_file(const MappedName *name, uint32_t pid, const Mapping *mapping,
                             ElfFile *file)
{
    char *inside = xformat("/proc/%u/root%s", pid, name->path);
    char *mapped = xformat("/proc/%u/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->address,
                           mapping->address + mapping->size);
    char *program = xformat("/proc/%u/exe", pid);
    bool may_be_here =
        name->build_id.count || file_is_same(inside, name->path) || access(inside, F_OK) != 0;
    bool is_here = may_be_here && try_path(name, name->path, file);
    if (!is_here && !try_path(name, inside, file) && !try_path(name, mapped, file) &&
        (name->build_id.count || links_to(program, name->path)))
        try_path(name, program, file);
    free(program);
    free(mapped);
    free(inside);
    return is_here;
}

static uint32_t add_module(Recording *recording, const MappedName *name, const ElfFile *elf,
                           Cursor id, uint64_t time)
{
    CodeKind kind = names_a_file(name->path) ? CODE_FILE : elf->data ? CODE_VDSO : CODE_UNKNOWN;
    uint32_t index = recording_add_module(recording, kind, name->path);
    RecordedModule *module = &recording->modules.items[index];
    if (id.size)
        buffer_bytes(&module->build_id, id.data, id.size);
    module->file_size = elf->size;
    module->file_time = time;
    module->has_offsets = !elf->data;
    if (elf->data && !time && elf->size <= MAX_IMAGE_BYTES) {
        buffer_bytes(&module->image, elf->data, elf->size);
        char *mark = strstr(module->path, deleted_mark);
        if (mark && !mark[strlen(deleted_mark)])
            *mark = '\0';
    }
    return index;
}

// What is only in a container will be gone by the time of the report.
static void keep_debug_file(RecordedModule *module, const ElfFile *elf, uint32_t pid)
{
    char *root = xformat("/proc/%u/root", pid);
    DebugFile here = {0};
    DebugFile inside = {0};
    debug_file_search(elf, &(DebugSearch){.root = root}, &inside);
    if (inside.path && !module->image.count)
        debug_file_open(elf, &here);
    if (inside.path && !here.path && inside.file.size <= MAX_IMAGE_BYTES)
        buffer_bytes(&module->debug_image, inside.file.data, inside.file.size);
    debug_file_close(&inside);
    debug_file_close(&here);
    free(root);
}

static bool is_doubted(const Binaries *binaries, const MappedName *name)
{
    // An installed file keeps the date of its package, so only its inode tells when it came.
    struct stat status;
    return binaries->is_past && !name->build_id.count && stat(name->path, &status) == 0 &&
           nanoseconds_of(status.st_ctim) > binaries->trusted_until;
}

static uint32_t resolve(Binaries *binaries, const MappedName *name, uint32_t pid,
                        const Mapping *mapping)
{
    Binary binary = {0};
    uint64_t time = 0;
    pid = binaries->is_past ? pid : proc_live_thread(pid);
    // That of a 32-bit process is another.
    if (strcmp(name->path, "[vdso]") == 0)
        error_destroy(mapping->address > UINT32_MAX ? elf_open_vdso(name->path, &binary.file)
                                                    : NULL);
    else if (!names_a_file(name->path))
        return NONE;
    else if (binaries->is_past
                 ? !is_doubted(binaries, name) && try_path(name, name->path, &binary.file)
                 : open_mapped_file(name, pid, mapping, &binary.file))
        time = file_change_time(name->path);
    const ElfFile *elf = &binary.file;
    if (!elf->data && is_anonymous(name->path))
        return NONE;
    Cursor id = elf->data ? elf_build_id(elf) : wanted_id(name);
    uint64_t *number = map_at(&binaries->by_identity, key_of(name->path, id, time + elf->size));
    if (*number) {
        elf_deinit(&binary.file);
        return (uint32_t)(*number - 1);
    }
    binary.module = add_module(binaries->recording, name, elf, id, time);
    RecordedModule *module = &binaries->recording->modules.items[binary.module];
    module->is_doubted = is_doubted(binaries, name);
    if (elf->data && module->kind == CODE_FILE && !binaries->is_past &&
        (!time || proc_has_other_root(pid)))
        keep_debug_file(module, elf, pid);
    if (elf->data)
        cfi_index_open(elf, &binary.unwind_table);
    VEC_PUSH(&binaries->all, binary);
    *number = binaries->all.count;
    return (uint32_t)(*number - 1);
}

uint32_t binaries_frame(Binaries *binaries, uint32_t pid, const Mapping *mapping, uint64_t address,
                        bool is_return, Binary **binary)
{
    Recording *recording = binaries->recording;
    *binary = NULL;
    if (!mapping)
        return recording_frame(recording, recording_module(recording, CODE_UNKNOWN, "[unknown]"),
                               address, is_return);
    MappedName *name = &binaries->names.items[mapping->module];
    if (!name->is_resolved)
        name->binary = resolve(binaries, name, pid, mapping);
    name->is_resolved = true;
    if (name->binary == NONE) {
        binaries->jit.is_past = binaries->is_past;
        return jit_frame(&binaries->jit, recording, pid, address, is_return);
    }
    *binary = &binaries->all.items[name->binary];
    // A call that never returns may be the last thing in its segment.
    uint64_t offset = address - is_return - mapping->address + mapping->offset;
    return recording_frame(recording, (*binary)->module,
                           address_of_offset(&(*binary)->file, offset) + is_return, is_return);
}

static void read_debug_frame(const ElfFile *elf, Buffer *bytes)
{
    SectionContents contents;
    if (!bytes->count && debug_section_read(elf, debug_section(elf, ".debug_frame"), &contents)) {
        if (contents.bytes.size && contents.bytes.size <= INT32_MAX)
            buffer_bytes(bytes, contents.bytes.data, contents.bytes.size);
        free(contents.owned);
    }
}

bool find_debug_row(Binary *binary, uint64_t address, CfiMatch *match)
{
    if (!binary->has_debug_table) {
        binary->has_debug_table = true;
        Buffer *bytes = &binary->debug_frame;
        DebugFile debug = {0};
        read_debug_frame(&binary->file, bytes);
        if (!bytes->count)
            debug_file_open(&binary->file, &debug);
        if (debug.path)
            read_debug_frame(&debug.elf, bytes);
        debug_file_close(&debug);
        EhFrame *frames = &binary->debug_table.frames;
        if (bytes->count &&
            !debug_frame_read_all(cursor_over(bytes->items, bytes->count, 0), frames))
            frames->fdes.count = 0;
    }
    return cfi_index_find(&binary->debug_table, address, match);
}

void binaries_deinit(Binaries *binaries)
{
    VEC_EACH (binary, &binaries->all) {
        cfi_index_close(&binary->unwind_table);
        cfi_index_close(&binary->debug_table);
        VEC_FREE(&binary->debug_frame);
        elf_deinit(&binary->file);
    }
    VEC_EACH (name, &binaries->names) {
        free(name->path);
        VEC_FREE(&name->build_id);
    }
    VEC_FREE(&binaries->all);
    VEC_FREE(&binaries->names);
    map_deinit(&binaries->names_by_key);
    map_deinit(&binaries->by_identity);
    jit_maps_deinit(&binaries->jit);
}
