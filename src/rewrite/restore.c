#include "rewrite/restore.h"

#include "elf/original.h"
#include "os/new_file.h"

#include <sys/stat.h>

Error *read_original(const char *path, Buffer *original, mode_t *mode)
{
    ElfFile elf;
    Error *error = elf_open(path, &elf);
    *mode = elf.file.mode;
    if (!error)
        error = recover_original(&elf, original);
    elf_deinit(&elf);
    return error;
}

Error *check_no_program_lost(const char *path, const uint8_t *original, size_t size)
{
    if (file_kind(path) != FILE_PROGRAM)
        return NULL;
    ElfFile elf;
    error_destroy(elf_open(path, &elf));
    bool is_kept =
        is_rewritten(&elf) || (elf.size == size && memcmp(elf.data, original, size) == 0);
    elf_deinit(&elf);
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
