#include "os/root.h"

#include "os/folder.h"
#include "os/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const root_mount_points[] = {"dev", "proc", "sys", NULL};

// Paths with no slash in front start from the root, which is the current folder.
static Error *bind(const char *from, const char *to)
{
    return mount(from, to, NULL, MS_BIND | MS_REC, NULL) == 0
               ? NULL
               : error_from_errno("%s: cannot mount", from);
}

static Error *make_mount_point(const char *root, const char *name)
{
    struct stat status;
    if (mkdir(name, 0755) != 0 && errno != EEXIST)
        return error_from_errno("%s/%s: cannot create the folder", root, name);
    if (lstat(name, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_new("%s/%s: is not a folder", root, name);
    return NULL;
}

static Error *make_devices(void)
{
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                          "/dev/urandom"};
    static const char *const links[][2] = {{"/proc/self/fd", "dev/fd"},
                                           {"fd/0", "dev/stdin"},
                                           {"fd/1", "dev/stdout"},
                                           {"fd/2", "dev/stderr"}};
    if (mount("none", "dev", "tmpfs", MS_NOSUID, "mode=755") != 0 || mkdir("dev/shm", 0) != 0 ||
        chmod("dev/shm", 01777) != 0 || mkdir(&FOLDER_INSIDE[1], 0755) != 0)
        return error_from_errno("cannot make the root's /dev");
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        close(creat(devices[i] + 1, 0600));
        TRY(bind(devices[i], devices[i] + 1));
    }
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (symlink(links[i][0], links[i][1]) != 0)
            return error_from_errno("cannot make the root's /dev");
    return NULL;
}

static Error *enter(const char *root, const char *folder)
{
    TRY(make_mounts_private());
    TRY(bind(root, root));
    if (chdir(root) != 0)
        return error_from_errno("%s", root);
    for (const char *const *name = root_mount_points; *name; name++)
        TRY(make_mount_point(root, *name));
    TRY(make_devices());
    TRY(bind(folder, &FOLDER_INSIDE[1]));
    TRY(bind("/proc", "proc"));
    TRY(bind("/sys", "sys"));
    return chroot(".") == 0 ? NULL : error_from_errno("%s: cannot change to this root", root);
}

Error *root_enter(const char *root, const char **folder, bool makes_folder)
{
    char *real_root = realpath(root, NULL);
    if (!real_root)
        return error_from_errno("%s", root);
    Error *error = makes_folder ? folder_make(*folder) : NULL;
    char *real_folder = error ? NULL : realpath(*folder, NULL);
    if (!error && !real_folder)
        error = error_from_errno("%s", *folder);
    if (!error)
        error = strcmp(real_root, "/") == 0
                    ? error_new("%s: is this system's own root; leave out --root", root)
                    : enter(real_root, real_folder);
    *folder = FOLDER_INSIDE;
    free(real_folder);
    free(real_root);
    return error;
}
