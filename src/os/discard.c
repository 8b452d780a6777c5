#include "os/discard.h"

#include "base/memory.h"
#include "os/namespace.h"
#include "os/scratch.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

// SQLite, for one, prefers it to /tmp.
#define LARGE_TEMPORARY_FOLDER "/var/tmp"

static bool is_below(const char *path, const char *folder)
{
    return starts_with(path, folder) && strcmp(path, folder) != 0 &&
           (path[strlen(folder)] == '/' || !folder[1]);
}

// An overlay would hide them.
static bool has_mounts_below(const char *folder)
{
    FILE *table = setmntent("/proc/self/mounts", "re");
    bool found = !table;
    for (const struct mntent *entry; !found && (entry = getmntent(table));)
        found = is_below(entry->mnt_dir, folder);
    if (table)
        endmntent(table);
    return found;
}

// The memory for the changes is mounted on the folder too, and the overlay on top of that.
static bool mount_overlay(const char *folder, int lower)
{
    struct stat status;
    char options[128];
    snprintf(options, sizeof options,
             "lowerdir=/proc/self/fd/%d,upperdir=up,workdir=work,userxattr", lower);
    return fstat(lower, &status) == 0 && mount("tmpfs", folder, "tmpfs", 0, "size=10%") == 0 &&
           chdir(folder) == 0 && mkdir("up", 0700) == 0 && mkdir("work", 0700) == 0 &&
           (geteuid() != 0 || chown("up", status.st_uid, status.st_gid) == 0) &&
           chmod("up", status.st_mode) == 0 && mount("overlay", folder, "overlay", 0, options) == 0;
}

static Error *overlay(const char *folder)
{
    if (has_mounts_below(folder))
        return error_new("%s: holds other file systems", folder);
    int lower = open(folder, O_PATH | O_CLOEXEC);
    Error *error =
        mount_overlay(folder, lower) ? NULL : error_from_errno("%s: cannot overlay", folder);
    close(lower);
    return error;
}

static void add_folder(StringVec *folders, const char *path, bool is_optional)
{
    char *real = realpath(path, NULL);
    if (real && !(is_optional && has_mounts_below(real)))
        strings_add(folders, real);
    free(real);
}

StringVec find_discarded_folders(void)
{
    StringVec folders = {0};
    add_folder(&folders, ".", false);
    add_folder(&folders, temporary_folder(), false);
    add_folder(&folders, LARGE_TEMPORARY_FOLDER, true);
    return folders;
}

static bool is_below_any(const char *path, const StringVec *folders)
{
    VEC_EACH (folder, folders)
        if (is_below(path, *folder))
            return true;
    return false;
}

static Error *overlay_all(const StringVec *folders, const char *current)
{
    TRY(make_mounts_private());
    VEC_EACH (folder, folders)
        if (!is_below_any(*folder, folders))
            TRY(overlay(*folder));
    return chdir(current) == 0 ? NULL : error_from_errno("%s", current);
}

Error *discard_writes(void)
{
    StringVec folders = find_discarded_folders();
    char *current = realpath(".", NULL);
    Error *error = current ? overlay_all(&folders, current)
                           : error_from_errno("cannot find the current folder");
    free(current);
    string_vec_free(&folders);
    return error;
}

bool would_be_discarded(const char *path, const StringVec *folders)
{
    char *real = realpath(path, NULL);
    bool is_covered = real && is_below_any(real, folders);
    free(real);
    return is_covered;
}
