#include "os/family.h"

#include "os/proc.h"
#include "os/sysfs.h"

#include <signal.h>

static void add_children(pid_t pid, uint32_t tid, Family *family)
{
    char *children = sysfs_text("/proc/%d/task/%u/children", (int)pid, tid);
    char *at = children;
    for (long child; at && (child = strtol(at, &at, 10)) > 0;)
        VEC_PUSH(family, (Relative){.pid = (pid_t)child, .parent = pid});
    free(children);
}

void family_list(pid_t root, Family *family)
{
    VEC_PUSH(family, (Relative){.pid = root});
    for (size_t i = family->count - 1; i < family->count; i++) {
        U32Vec tids = {0};
        proc_list_threads((uint32_t)family->items[i].pid, &tids);
        VEC_EACH (tid, &tids)
            add_children(family->items[i].pid, *tid, family);
        VEC_FREE(&tids);
    }
}

void family_signal(const Family *family, int signal)
{
    VEC_EACH (relative, family)
        kill(relative->pid, signal);
}
