#include "os/events/sources.h"
#include "os/sysfs.h"

#include <fnmatch.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    char *events;  // the folder, or NULL
    int mount;     // or -1
} Tracefs;

// A mount that is attached nowhere: no other process sees it, and it goes with its descriptor.
static int mount_privately(void)
{
    int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
    if (context < 0)
        return -1;
    int mount = -1;
    if (syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0)
        mount = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
    close(context);
    return mount;
}

static char *if_readable(char *folder)
{
    if (access(folder, R_OK | X_OK) == 0)
        return folder;
    free(folder);
    return NULL;
}

static Tracefs tracefs_open(void)
{
    Tracefs tracefs = {if_readable(xformat("%s/kernel/tracing/events", sysfs_root())), -1};
    if (!tracefs.events)
        tracefs.events = if_readable(xformat("%s/kernel/debug/tracing/events", sysfs_root()));
    if (!tracefs.events)
        tracefs.mount = mount_privately();
    if (tracefs.mount >= 0)
        tracefs.events = if_readable(xformat("/proc/self/fd/%d/events", tracefs.mount));
    return tracefs;
}

static void tracefs_close(Tracefs *tracefs)
{
    free(tracefs->events);
    if (tracefs->mount >= 0)
        close(tracefs->mount);
}

bool find_tracepoint(const char *name, NamedEvent *event)
{
    const char *colon = strchr(name, ':');
    if (!colon || colon == name || !colon[1] || strpbrk(colon + 1, ":/"))
        return true;
    Tracefs tracefs = tracefs_open();
    bool readable = tracefs.events != NULL;
    if (readable) {
        char *text =
            sysfs_line("%s/%.*s/%s/id", tracefs.events, (int)(colon - name), name, colon + 1);
        uint64_t id = 0;
        if (parse_number(text, &id))
            event_add_code(event, NULL, PERF_TYPE_TRACEPOINT, id);
        free(text);
    }
    tracefs_close(&tracefs);
    return readable;
}

static void match_in_system(const char *events, const char *system, const char *pattern,
                            StringVec *names)
{
    StringVec points = {0};
    sysfs_list(&points, "%s/%s", events, system);
    VEC_EACH (point, &points) {
        char *name = xformat("%s:%s", system, *point);
        char *id = xformat("%s/%s/%s/id", events, system, *point);
        if (fnmatch(pattern, name, 0) == 0 && access(id, R_OK) == 0)
            VEC_PUSH(names, xstrdup(name));
        free(id);
        free(name);
    }
    string_vec_free(&points);
}

bool match_tracepoints(const char *pattern, StringVec *names)
{
    Tracefs tracefs = tracefs_open();
    bool readable = tracefs.events != NULL;
    StringVec systems = {0};
    if (readable)
        sysfs_list(&systems, "%s", tracefs.events);
    VEC_EACH (system, &systems)
        match_in_system(tracefs.events, *system, pattern, names);
    string_vec_free(&systems);
    tracefs_close(&tracefs);
    return readable;
}

void list_tracepoints(EventCatalog *catalog)
{
    StringVec names = {0};
    match_tracepoints("*", &names);
    VEC_EACH (name, &names)
        event_catalog_add(catalog, xstrdup(*name), "tracepoint", NULL);
    string_vec_free(&names);
}
