#include "os/new_file.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *text;
    bool grows;
} kinds[FILE_ANY + 1] = {
#define X(name, text, grows) {text, grows},
    FILE_KINDS(X)
#undef X
};

static bool has_contents(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

static Error *check_one_name(const char *path, FileKind kind, const StringVec *inputs)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? NULL : error_from_errno("%s: cannot write", path);
    if (!S_ISREG(status.st_mode))
        return error_new("%s: exists and is not a regular file; choose another name", path);
    for (size_t i = 0; inputs && i < inputs->count; i++)
        if (file_is_same(inputs->items[i], path))
            return error_new("%s: the output would replace an input; choose another name", path);
    FileKind found = kind == FILE_ANY || status.st_size == 0 ? kind : file_kind(path);
    if (found == kind)
        return NULL;
    return error_new("%s: is %s, which %s would replace; choose another name, or remove it", path,
                     access(path, R_OK) == 0 ? kinds[found].text : "unreadable", kinds[kind].text);
}

Error *check_output(const char *path, FileKind kind, const StringVec *inputs)
{
    if (strcmp(path, "-") == 0)
        return error_new("-: this cannot go to standard output; name a file");
    TRY(check_one_name(path, kind, inputs));
    if (!kinds[kind].grows || !has_contents(path))
        return NULL;
    char *old = xformat("%s.old", path);
    Error *error = check_one_name(old, kind, inputs);
    free(old);
    return error;
}

static char *hidden_name(const char *path)
{
    char *folder = path_folder(path);
    char *name = xformat("%s/.hone-%d.tmp", folder, (int)gettid());
    free(folder);
    unlink(name);  // left by a killed process that had the same number
    return name;
}

int open_unnamed_beside(const char *path)
{
    char *folder = path_folder(path);
    int fd = access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                                                : -1;
    free(folder);
    return fd;
}

Error *new_file_open(const char *path, FileKind kind, mode_t mode, NewFile *file)
{
    struct stat status;
    char *target =
        lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    *file = (NewFile){.fd = -1, .kind = kind, .path = target ? target : xstrdup(path)};
    TRY(check_output(path, kind, NULL));
    file->fd = open_unnamed_beside(file->path);
    if (file->fd < 0) {
        file->temporary = hidden_name(file->path);
        file->fd = open(file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    }
    if (file->fd < 0 || fchmod(file->fd, mode) != 0)
        return error_from_errno("%s: cannot write", path);
    return NULL;
}

Error *new_file_write_at_once(NewFile *file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return error_from_errno("%s: cannot write", file->path);
        done += written > 0 ? (size_t)written : 0;
    }
    return NULL;
}

Error *new_file_write(NewFile *file, const void *bytes, size_t size)
{
    const size_t piece = 16 << 10;
    for (size_t done = 0; done < size; done += piece)
        TRY(new_file_write_at_once(file, (const char *)bytes + done, MIN(piece, size - done)));
    return NULL;
}

Error *new_file_reserve(NewFile *file, uint64_t size)
{
    errno = posix_fallocate(file->fd, 0, (off_t)size);
    return errno ? error_from_errno("%s: cannot write", file->path) : NULL;
}

// False, with errno set, on failure.
static bool take_name(NewFile *file)
{
    if (!file->temporary) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->fd);
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW) == 0)
            return true;
        file->temporary = hidden_name(file->path);
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
            return false;
    }
    if (rename(file->temporary, file->path) != 0)
        return false;
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

static Error *take_name_from_old(NewFile *file)
{
    char *old = xformat("%s.old", file->path);
    Error *error = rename(file->path, old) == 0 ? NULL : error_from_errno("%s: cannot write", old);
    if (!error && !take_name(file)) {
        error = error_from_errno("%s: cannot write", file->path);
        rename(old, file->path);
    }
    free(old);
    return error;
}

Error *new_file_commit(NewFile *file)
{
    TRY(check_output(file->path, file->kind, NULL));
    bool replaces = has_contents(file->path);
    if (replaces && kinds[file->kind].grows)
        return take_name_from_old(file);
    // Some file systems find that they are full only when the bytes reach the disk.
    if ((replaces && fdatasync(file->fd) != 0) || !take_name(file))
        return error_from_errno("%s: cannot write", file->path);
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

Error *file_write(const char *path, FileKind kind, const void *bytes, size_t size, mode_t mode)
{
    NewFile file;
    Error *error = new_file_open(path, kind, mode, &file);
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
