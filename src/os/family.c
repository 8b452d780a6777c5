#include "os/family.h"

#include "os/folder.h"

#include <signal.h>
#include <stdio.h>

// The caller frees the text, which is empty if the thread has gone.
static char *read_thread_file(pid_t pid, const char *thread, const char *name)
{
    char *path = xformat("/proc/%d/task/%s/%s", (int)pid, thread, name);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return xstrdup("");
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = xstrdup("");
    }
    fclose(file);
    return text;
}

static bool is_running(pid_t pid, const char *thread)
{
    char *status = read_thread_file(pid, thread, "stat");
    // The state follows the name, which may itself hold parentheses.
    const char *name_end = strrchr(status, ')');
    bool running = name_end && strncmp(name_end, ") R", 3) == 0;
    free(status);
    return running;
}

static void add_children(pid_t pid, const char *thread, Family *family)
{
    char *children = read_thread_file(pid, thread, "children");
    char *at = children;
    for (long child; (child = strtol(at, &at, 10)) > 0;)
        VEC_PUSH(family, (Relative){.pid = (pid_t)child, .parent = pid});
    free(children);
}

void family_list(pid_t root, Family *family)
{
    VEC_PUSH(family, (Relative){.pid = root});
    for (size_t i = family->count - 1; i < family->count; i++) {
        pid_t pid = family->items[i].pid;
        char *folder = xformat("/proc/%d/task", (int)pid);
        StringVec threads = {0};
        folder_list(folder, &threads);
        VEC_EACH (thread, &threads) {
            family->items[i].running_threads += is_running(pid, *thread);
            add_children(pid, *thread, family);
        }
        string_vec_free(&threads);
        free(folder);
    }
}

void family_signal(const Family *family, int signal)
{
    VEC_EACH (relative, family)
        kill(relative->pid, signal);
}
