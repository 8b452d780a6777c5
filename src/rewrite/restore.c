#include "rewrite/restore.h"

#include "elf/original.h"
#include "os/file.h"
#include "os/file_kind.h"
#include "os/new_file.h"

#include <sys/stat.h>

Error *read_original(const char *path, Buffer *original, mode_t *mode)
{
    MappedFile file;
    TRY(file_map(path, &file));
    *mode = file.mode;
    ElfFile elf;
    Error *error = elf_parse(path, file.data, file.size, &elf);
    if (!error)
        error = recover_original(&elf, original);
    elf_deinit(&elf);
    file_unmap(&file);
    return error;
}

Error *check_no_program_lost(const char *path, const uint8_t *original, size_t size)
{
    if (file_kind(path) != FILE_PROGRAM)
        return NULL;
    MappedFile file;
    TRY(file_map(path, &file));
    ElfFile elf;
    error_destroy(elf_parse(path, file.data, file.size, &elf));
    bool is_kept =
        is_rewritten(&elf) || (file.size == size && memcmp(file.data, original, size) == 0);
    elf_deinit(&elf);
    file_unmap(&file);
    return is_kept ? NULL
                   : error_new("%s: is another program, which the output would replace; choose "
                               "another name, or remove it",
                               path);
}

Error *restore_file(const char *input, const char *output)
{
    Buffer original = {0};
    mode_t mode = 0;
    Error *error = read_original(input, &original, &mode);
    if (!error)
        error = check_no_program_lost(output, original.items, original.count);
    if (!error)
        error = file_write(output, FILE_PROGRAM, original.items, original.count,
                           mode & ~(S_ISUID | S_ISGID));
    VEC_FREE(&original);
    return error;
}
