#include "rewrite/restore.h"

#include "elf/original.h"
#include "os/file.h"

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

Error *restore_file(const char *input, const char *output)
{
    if (file_is_same(input, output))
        return error_new("%s: the output would replace the input; choose another name with -o",
                         output);
    Buffer original = {0};
    mode_t mode = 0;
    Error *error = read_original(input, &original, &mode);
    if (!error)
        error = file_write(output, original.items, original.count, mode & ~(S_ISUID | S_ISGID));
    VEC_FREE(&original);
    return error;
}
