#include "os/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static Error *map_descriptor(int fd, const char *path, MappedFile *file)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno("%s", path);
    if (!S_ISREG(status.st_mode))
        return error_new("%s: is %s; name a file", path,
                         S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    void *data = NULL;
    if (status.st_size > 0)
        data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED)
        return error_from_errno("%s: cannot read", path);
    *file = (MappedFile){data, (size_t)status.st_size, status.st_mode & 07777};
    return NULL;
}

Error *file_map(const char *path, MappedFile *file)
{
    *file = (MappedFile){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_from_errno("%s", path);
    Error *error = map_descriptor(fd, path, file);
    close(fd);
    return error;
}

void file_unmap(MappedFile *file)
{
    if (file->data)
        munmap((void *)file->data, file->size);
    *file = (MappedFile){0};
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xformat("%.*s", (int)MAX(slash - path, 1), path);
}

char *path_absolute(const char *path)
{
    char *folder = path_folder(path);
    char *real = realpath(folder, NULL);
    free(folder);
    char *result = NULL;
    if (real) {
        result = xformat("%s/%s", strcmp(real, "/") == 0 ? "" : real, path_name(path));
    } else {
        real = path[0] == '/' ? NULL : getcwd(NULL, 0);
        result = real ? xformat("%s/%s", real, path) : xstrdup(path);
    }
    free(real);
    return result;
}
