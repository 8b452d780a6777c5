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
    TRY(elf_open(module->path, file));
    if (!is_unchanged(module, file))
        return error_new("%s: changed since it was recorded; record again to name its functions",
                         module->path);
    return NULL;
}

uint64_t address_of_offset(const ElfFile *elf, uint64_t offset)
{
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return offset;
}
