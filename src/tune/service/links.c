#include "tune/service/service.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/folder.h"
#include "tune/run.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    MOUNT_SECONDS = 5,
    POLL_MICROSECONDS = 2000,
};

static bool is_trusted(const struct stat *status)
{
    bool is_sticky = S_ISDIR(status->st_mode) && status->st_mode & S_ISVTX;
    return (status->st_uid == 0 || status->st_uid == geteuid()) &&
           (is_sticky || !(status->st_mode & (S_IWGRP | S_IWOTH)));
}

Error *check_trusted(const char *path)
{
    char *real = realpath(path, NULL);
    Error *error = real ? NULL : error_from_errno("%s", path);
    for (char *end = real ? strchr(real, '\0') : NULL; !error && end > real;
         end = strrchr(real, '/')) {
        struct stat status;
        *end = '\0';
        if (stat(real, &status) != 0 || !is_trusted(&status))
            error = error_new("%s: others than root can change it, and so what the service runs; "
                              "keep %s where only root can write",
                              real, path);
    }
    free(real);
    return error;
}

static bool gives_same_access(const struct stat *copy, const struct stat *original)
{
    mode_t wanted = original->st_mode & 0555;
    if (copy->st_uid != original->st_uid || copy->st_gid != original->st_gid)
        return wanted == (wanted & S_IRWXO) * 0111 && (copy->st_mode & wanted) == wanted;
    return (copy->st_mode & wanted) == wanted;
}

Error *check_fit_for_service(const char *folder, const StandIn *file)
{
    char *manifest = xformat("%s/" MANIFEST, folder);
    Error *error = check_trusted(manifest);
    free(manifest);
    TRY(error);
    TRY(check_trusted(file->copy));
    struct statvfs system;
    struct stat copy;
    struct stat original;
    if (statvfs(file->copy, &system) != 0 || stat(file->copy, &copy) != 0 ||
        stat(file->original, &original) != 0)
        return error_from_errno("%s", file->original);
    if (system.f_flag & ST_NOEXEC)
        return error_new("%s: is on a file system that runs no programs; move the tuned folder",
                         file->copy);
    if (!gives_same_access(&copy, &original))
        return error_new(
            "%s: not all who can run %s could run it; give it that file's owner, group "
            "and mode",
            file->copy, file->original);
    return NULL;
}

static char *links_folder(const Service *service)
{
    return xformat("%s" LINKS_FOLDER "/%s", service->root, service->unit);
}

// It is named after the path that it may cover, so an outdated drop-in finds no link.
static Error *make_link(const char *links, const char *path, const char *copy)
{
    char *link = xformat("%s%s", links, path);
    char *folder = path_folder(link);
    char *target = path_absolute(copy);
    Error *error = folder_make(folder);
    if (!error && symlink(target, link) != 0)
        error = error_from_errno("%s", link);
    free(target);
    free(folder);
    free(link);
    return error;
}

static Error *make_links(const char *links, const char *folder, const StandIns *files)
{
    VEC_EACH (file, files)
        TRY(check_fit_for_service(folder, file));
    VEC_EACH (file, files) {
        VEC_EACH (link, file->links)
            if (file_is_same(*link, file->original))
                TRY(make_link(links, *link, file->copy));
        TRY(make_link(links, file->original, file->copy));
    }
    return NULL;
}

Error *make_service_links(const Service *service, const char *folder, const Progress *progress)
{
    char *links = links_folder(service);
    folder_remove(links);
    umask(S_IWGRP | S_IWOTH);  // the service's own may be lax
    Manifest manifest;
    StandIns files = {0};
    Error *error = manifest_read(folder, &manifest);
    if (!error)
        error = list_stand_ins(&(RunOptions){.folder = folder}, &manifest, progress, &files);
    if (!error)
        error = make_links(links, folder, &files);
    free_copies(&files);
    manifest_deinit(&manifest);
    free(links);
    return error;
}

// systemd makes all the mounts in a new root, and then moves the process into that.
static bool waits_for_mounts(uint32_t pid, const char *links, const char *path)
{
    char *link = xformat("%s%s", links, path);
    char *seen = xformat("/proc/%u/root%s", pid, path);
    StringVec names = {0};
    folder_list(link, &names);
    bool waits = !names.count && access(link, F_OK) == 0 && access(seen, F_OK) == 0 &&
                 !file_is_same(link, seen);
    for (size_t i = 0; !waits && i < names.count; i++) {
        char *inner = xformat("%s/%s", path, names.items[i]);
        waits = waits_for_mounts(pid, links, inner);
        free(inner);
    }
    string_vec_free(&names);
    free(seen);
    free(link);
    return waits;
}

// A service of the type `simple` counts as started before it has its mounts.
void remove_service_links(const Service *service, uint32_t main)
{
    char *links = links_folder(service);
    double end = monotonic_seconds() + MOUNT_SECONDS;
    while (main && monotonic_seconds() < end && waits_for_mounts(main, links, ""))
        usleep(POLL_MICROSECONDS);
    folder_remove(links);
    free(links);
}
