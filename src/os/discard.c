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

// Real paths, or NULL.
typedef struct {
    char *current, *temporary;
} Folders;

static Folders find_folders(void)
{
    return (Folders){realpath(".", NULL), realpath(temporary_folder(), NULL)};
}

static void folders_deinit(Folders *folders)
{
    free(folders->current);
    free(folders->temporary);
}

static bool is_below(const char *path, const char *folder)
{
    return path && folder && starts_with(path, folder) && strcmp(path, folder) != 0 &&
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

static Error *overlay_both(const Folders *folders)
{
    const char *current = folders->current;
    const char *temporary = folders->temporary;
    if (!current || !temporary)
        return error_from_errno("cannot find the current folder and %s", temporary_folder());
    TRY(make_mounts_private());
    if (!is_below(current, temporary))
        TRY(overlay(current));
    if (!is_below(temporary, current) && strcmp(temporary, current) != 0)
        TRY(overlay(temporary));
    return chdir(current) == 0 ? NULL : error_from_errno("%s", current);
}

Error *discard_writes(void)
{
    Folders folders = find_folders();
    Error *error = overlay_both(&folders);
    folders_deinit(&folders);
    return error;
}

bool would_be_discarded(const char *path)
{
    Folders folders = find_folders();
    char *real = realpath(path, NULL);
    bool is_covered = is_below(real, folders.current) || is_below(real, folders.temporary);
    free(real);
    folders_deinit(&folders);
    return is_covered;
}
