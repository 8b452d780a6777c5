#include "recording/recorded_file.h"

#include <sys/stat.h>

uint64_t file_change_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? nanoseconds_of(status.st_mtim) : 0;
}

static bool is_unchanged(const RecordedModule *module, const ElfFile *elf)
{
    const Buffer *wanted = &module->build_id;
    if (wanted->count) {
        // Older versions of perf pad a short build ID with zeros.
        Cursor id = elf_build_id(elf);
        return id.size && memcmp(id.data, wanted->items, MIN(id.size, wanted->count)) == 0;
    }
    return !module->file_size ||
           (module->file_size == elf->size && module->file_time == file_change_time(module->path));
}

Error *recorded_file_open(const RecordedModule *module, ElfFile *file)
{
    if (module->kind != CODE_FILE || module->image.count)
        return elf_parse(module->path, module->image.items, module->image.count, file);
    Error *error = elf_open(module->path, file);
    if (error && !file_change_time(module->path)) {
        error_destroy(error);
        return error_new("%s: is missing; if it has moved, name its folder with --binary-dir",
                         module->path);
    }
    TRY(error);
    if (module->is_doubted)
        return error_new(
            "%s: may not be the file that ran: the recording has no build ID for it, and is older "
            "or from another host; name the right one's folder with --binary-dir",
            module->path);
    if (!is_unchanged(module, file))
        return error_new("%s: changed since it was recorded; record again, or name the old one's "
                         "folder with --binary-dir",
                         module->path);
    return NULL;
}

// A copy has another time, so with no build ID its size must do.
static bool try_moved(RecordedModule *module, char *path)
{
    RecordedModule moved = *module;
    moved.path = path;
    moved.file_time = file_change_time(path);
    moved.is_doubted = false;
    ElfFile file;
    Error *error = recorded_file_open(&moved, &file);
    elf_deinit(&file);
    free(error ? path : module->path);
    if (!error)
        *module = moved;
    error_destroy(error);
    return !error;
}

static bool find_in_folders(RecordedModule *module, const StringVec *folders)
{
    for (const char *ending = module->path; (ending = strchr(ending, '/')); ending++)
        VEC_EACH (folder, folders)
            if (try_moved(module, xformat("%s%s", *folder, ending)))
                return true;
    return false;
}

void find_moved_files(Recording *recording, const StringVec *folders)
{
    VEC_EACH (module, &recording->modules) {
        if (!folders->count || module->kind != CODE_FILE)
            continue;
        ElfFile file;
        Error *error = recorded_file_open(module, &file);
        elf_deinit(&file);
        if (error)
            find_in_folders(module, folders);
        error_destroy(error);
    }
}

uint64_t address_of_offset(const ElfFile *elf, uint64_t offset)
{
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return offset;
}
