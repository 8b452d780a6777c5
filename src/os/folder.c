#include "os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

void folder_list(const char *path, StringVec *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (!is_dots(entry->d_name))
            VEC_PUSH(names, xstrdup(entry->d_name));
    closedir(folder);
}

Error *folder_make(const char *path)
{
    char *partial = xformat("%s/", path);
    Error *error = NULL;
    for (char *slash = partial; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(partial, F_OK) != 0 && mkdir(partial, 0777) != 0 && errno != EEXIST)
            error = error_from_errno("%s: cannot create the folder", partial);
        *slash = '/';
    }
    free(partial);
    return error;
}

static void remove_entry(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(fd, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            if (!is_dots(entry->d_name))
                remove_entry(fd, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(fd);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *path)
{
    remove_entry(AT_FDCWD, path);
}

void split_search_path(const char *list, StringVec *folders)
{
    if (!list || !*list)
        return;
    for (const char *at = list;; at++) {
        int length = (int)strcspn(at, ":");
        VEC_PUSH(folders, length ? xformat("%.*s", length, at) : xstrdup("."));
        at += length;
        if (!*at)
            return;
    }
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static char *find_in_path(const char *name, bool (*is_wanted)(const char *path))
{
    if (strchr(name, '/'))
        return is_wanted(name) ? xstrdup(name) : NULL;
    const char *search = getenv("PATH");
    StringVec folders = {0};
    split_search_path(search ? search : "/bin:/usr/bin", &folders);
    char *found = NULL;
    for (size_t i = 0; !found && i < folders.count; i++) {
        char *path = xformat("%s/%s", folders.items[i], name);
        if (is_wanted(path))
            found = path;
        else
            free(path);
    }
    string_vec_free(&folders);
    return found;
}

char *find_program(const char *name)
{
    return find_in_path(name, is_program);
}

int unrun_command_status(const char *name)
{
    char *path = find_in_path(name, exists);
    int status = path ? STATUS_CANNOT_RUN : STATUS_NOT_FOUND;
    free(path);
    return status;
}
