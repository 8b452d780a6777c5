#include "os/namespace.h"

#include "os/file.h"
#include "os/interrupt.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

static Error *write_setting(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    Error *error = NULL;
    if (fd < 0 || write(fd, text, strlen(text)) < 0)
        error = error_from_errno("%s", path);
    if (fd >= 0)
        close(fd);
    return error;
}

static Error *map_to_itself(const char *path, unsigned id)
{
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    return write_setting(path, line);
}

static Error *unshare_mounts(void)
{
    // Root needs no user namespace, and in one its command could not change to another user.
    if (unshare(CLONE_NEWNS) == 0)
        return NULL;
    uid_t user = geteuid();
    gid_t group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
        return error_from_errno("cannot create a mount namespace");
    TRY(write_setting("/proc/self/setgroups", "deny"));
    // Not to root, which some programs refuse to be. The right to mount lasts until exec.
    TRY(map_to_itself("/proc/self/uid_map", user));
    return map_to_itself("/proc/self/gid_map", group);
}

// Read-only, or a rebuild or an upgrade would write into the copy. A user namespace may not drop
// the other restrictions of the copy's mount, whose bits are the same in statvfs and mount.
static Error *cover(const char *path, const char *copy)
{
    struct statvfs status;
    if (mount(copy, path, NULL, MS_BIND, NULL) != 0 || statvfs(path, &status) != 0 ||
        mount(NULL, path, NULL,
              MS_REMOUNT | MS_BIND | MS_RDONLY |
                  (status.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC)),
              NULL) != 0)
        return error_from_errno("%s: cannot mount %s over it", path, copy);
    return NULL;
}

Error *make_mounts_private(void)
{
    TRY(unshare_mounts());
    // Without this, mounts would spread back to the rest of the system.
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0)
        return error_from_errno("cannot make mounts private");
    return NULL;
}

Error *namespace_enter(const StandIns *files)
{
    TRY(make_mounts_private());
    VEC_EACH (file, files) {
        VEC_EACH (link, file->links)
            if (file_is_same(*link, file->original))
                TRY(cover(*link, file->copy));
        TRY(cover(file->original, file->copy));
    }
    return NULL;
}

bool namespace_allowed(const StandIns *files)
{
    pid_t pid = fork_helper();
    if (pid == 0)
        _exit(namespace_enter(files) != NULL);
    int status = 0;
    return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

bool must_use_mirror(const StandIns *files, bool wanted, const Progress *progress)
{
    if (wanted || namespace_allowed(files))
        return wanted;
    progress_note(progress,
                  "mount namespaces are forbidden here, so the copies run from a mirrored "
                  "tree; files that the command opens by absolute path are not reached");
    return true;
}
