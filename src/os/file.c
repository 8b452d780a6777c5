#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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

static char *hidden_name(const char *path)
{
    char *folder = path_folder(path);
    char *name = xformat("%s/.hone-%d.tmp", folder, (int)gettid());
    free(folder);
    unlink(name);  // left by a killed process that had the same number
    return name;
}

Error *new_file_open(const char *path, mode_t mode, NewFile *file)
{
    *file = (NewFile){.fd = -1, .path = xstrdup(path)};
    if (strcmp(path, "-") == 0)
        return error_new("-: this cannot go to standard output; name a file");
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_new("%s: exists and is not a regular file; choose another name", path);
    // Naming an unnamed file goes through /proc.
    if (access("/proc/self/fd", X_OK) == 0) {
        char *folder = path_folder(path);
        file->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
        free(folder);
    }
    if (file->fd < 0) {
        file->temporary = hidden_name(path);
        file->fd = open(file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    }
    if (file->fd < 0 || fchmod(file->fd, mode) != 0)
        return error_from_errno("%s: cannot write", path);
    return NULL;
}

Error *new_file_write(NewFile *file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return error_from_errno("%s: cannot write", file->path);
        done += written > 0 ? (size_t)written : 0;
    }
    return NULL;
}

Error *new_file_reserve(NewFile *file, uint64_t size)
{
    errno = posix_fallocate(file->fd, 0, (off_t)size);
    return errno ? error_from_errno("%s: cannot write", file->path) : NULL;
}

Error *new_file_commit(NewFile *file)
{
    if (!file->temporary) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->fd);
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW) == 0)
            return NULL;
        file->temporary = hidden_name(file->path);
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
            return error_from_errno("%s: cannot write", file->path);
    }
    if (rename(file->temporary, file->path) != 0)
        return error_from_errno("%s: cannot write", file->path);
    free(file->temporary);
    file->temporary = NULL;
    return NULL;
}

void new_file_close(NewFile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (NewFile){.fd = -1};
}

Error *file_write(const char *path, const void *bytes, size_t size, mode_t mode)
{
    NewFile file;
    Error *error = new_file_open(path, mode, &file);
    if (!error)
        error = new_file_write(&file, bytes, size);
    if (!error)
        error = new_file_commit(&file);
    new_file_close(&file);
    return error;
}

mode_t file_default_mode(void)
{
    mode_t mask = umask(022);
    umask(mask);
    return 0666 & ~mask;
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
