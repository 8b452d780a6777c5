// Only `rename` replaces a name atomically, and it needs a name to start from. That one lies in the
// tuned folder, so a kill leaves nothing beside the file. From another file system it cannot, and
// there it is a hidden one, which ldconfig passes over and the next run removes.
#include "tune/apply/replace.h"

#include "os/file.h"
#include "os/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

static char *hidden_beside(const char *path, const char *purpose)
{
    const char *name = path_name(path);
    return xformat("%.*s.hone-%s-%.200s", (int)(name - path), path, purpose, name);
}

void remove_leftovers(const char *path)
{
    static const char *const purposes[] = {"new", "link"};
    for (size_t i = 0; i < COUNT_OF(purposes); i++) {
        char *hidden = hidden_beside(path, purposes[i]);
        unlink(hidden);
        free(hidden);
    }
}

static Error *create(Replacement *replacement)
{
    int fd = open_unnamed_beside(replacement->path);
    replacement->is_hidden = fd < 0;
    replacement->source =
        fd < 0 ? hidden_beside(replacement->path, "new") : xformat("/proc/self/fd/%d", fd);
    if (fd < 0)
        fd = open(replacement->source, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    replacement->fd = fd;
    return fd < 0 ? error_from_errno("%s: cannot replace", replacement->path) : NULL;
}

static Error *copy_attribute(const Replacement *replacement, const char *name)
{
    char *value = xcalloc(XATTR_SIZE_MAX, 1);
    ssize_t size = getxattr(replacement->path, name, value, XATTR_SIZE_MAX);
    Error *error = NULL;
    if (size < 0 && (errno == ENODATA || errno == ENOTSUP))
        fremovexattr(replacement->fd, name);  // the folder may have passed one on
    else if (size < 0 || fsetxattr(replacement->fd, name, value, (size_t)size, 0) != 0)
        error = error_from_errno("%s: cannot keep its attribute %s", replacement->path, name);
    free(value);
    return error;
}

static bool vouches_for_contents(const char *attribute)
{
    return strcmp(attribute, "security.ima") == 0 || strcmp(attribute, "security.evm") == 0;
}

// The access list goes last, since it may take away the right to set the others.
static Error *copy_attributes(const Replacement *replacement)
{
    char *names = xcalloc(XATTR_LIST_MAX, 1);
    ssize_t size = listxattr(replacement->path, names, XATTR_LIST_MAX);
    Error *error = NULL;
    if (size < 0 && errno != ENOTSUP)
        error = error_from_errno("%s: cannot read its attributes", replacement->path);
    for (ssize_t at = 0; !error && at < size; at += (ssize_t)strlen(names + at) + 1)
        if (strcmp(names + at, ACCESS_LIST) != 0 && !vouches_for_contents(names + at))
            error = copy_attribute(replacement, names + at);
    free(names);
    return error ? error : copy_attribute(replacement, ACCESS_LIST);
}

// In this order, because a change of owner clears capabilities and set-id bits.
static Error *copy_metadata(const Replacement *replacement)
{
    const struct stat *old = &replacement->old;
    int fd = replacement->fd;
    if (fchown(fd, old->st_uid, old->st_gid) != 0)
        return error_from_errno("%s: cannot keep its owner", replacement->path);
    TRY(copy_attributes(replacement));
    struct stat now;
    errno = EPERM;  // chmod drops a set-group-id bit without failing
    if (fchmod(fd, old->st_mode & 07777) != 0 || fstat(fd, &now) != 0 ||
        now.st_mode != old->st_mode)
        return error_from_errno("%s: cannot keep its mode", replacement->path);
    if (futimens(fd, (struct timespec[]){old->st_atim, old->st_mtim}) != 0)
        return error_from_errno("%s: cannot keep its times", replacement->path);
    return NULL;
}

Error *replacement_prepare(const char *path, const struct stat *old, const Buffer *contents,
                           Replacement *replacement)
{
    *replacement = (Replacement){.path = path, .old = *old};
    TRY(create(replacement));
    NewFile file = {.fd = replacement->fd, .path = (char *)path};
    TRY(new_file_write(&file, contents->items, contents->count));
    TRY(copy_metadata(replacement));
    return fsync(replacement->fd) == 0 ? NULL : error_from_errno("%s: cannot write", path);
}

static bool link_and_rename(const char *source, const char *step, const char *path)
{
    if (linkat(AT_FDCWD, source, AT_FDCWD, step, AT_SYMLINK_FOLLOW) != 0)
        return false;
    bool renamed = rename(step, path) == 0;
    int cause = errno;
    unlink(step);  // also left by a rename between two names of one file
    errno = cause;
    return renamed;
}

static void sync_folder_of(const char *path)
{
    char *folder = path_folder(path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
    free(folder);
}

static Error *link_over(const char *source, const char *path, const char *staging)
{
    char *hidden = hidden_beside(path, "link");
    bool done = link_and_rename(source, staging, path) || link_and_rename(source, hidden, path);
    Error *error = done ? NULL : error_from_errno("%s: cannot replace", path);
    free(hidden);
    sync_folder_of(path);
    return error;
}

Error *relink(const char *source, const StringVec *links, const char *staging)
{
    VEC_EACH (link, links)
        if (!file_is_same(source, *link))
            TRY(link_over(source, *link, staging));
    return NULL;
}

static bool is_untouched(const Replacement *replacement)
{
    const struct stat *old = &replacement->old;
    struct stat now;
    return lstat(replacement->path, &now) == 0 && now.st_ino == old->st_ino &&
           now.st_ctim.tv_sec == old->st_ctim.tv_sec && now.st_ctim.tv_nsec == old->st_ctim.tv_nsec;
}

Error *replacement_commit(Replacement *replacement, const StringVec *links, const char *staging)
{
    if (!is_untouched(replacement))
        return error_new("%s: changed in the meantime", replacement->path);
    // Nobody can execute a file that is open for writing.
    int reader = open(replacement->source, O_PATH | O_CLOEXEC);
    if (reader < 0 || dup3(reader, replacement->fd, O_CLOEXEC) < 0)
        return error_from_errno("%s: cannot replace", replacement->path);
    close(reader);
    TRY(relink(replacement->source, links, staging));
    return link_over(replacement->source, replacement->path, staging);
}

void replacement_close(Replacement *replacement)
{
    if (replacement->source && replacement->fd >= 0) {
        close(replacement->fd);
        if (replacement->is_hidden)
            unlink(replacement->source);
    }
    free(replacement->source);
    *replacement = (Replacement){0};
}
