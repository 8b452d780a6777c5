#include "os/thread_state.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// As proc(5) numbers them.
enum {
    FIELD_USER_TIME = 14,
    FIELD_SYSTEM_TIME = 15,
    FIELD_CODE_START = 26,
    FIELD_CODE_END = 27,
    FIELD_STACK_START = 28,
    FIELD_CPU = 39,
};

static bool read_text(uint32_t pid, uint32_t tid, const char *name, char *text, size_t room)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/task/%u/%s", pid, tid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, text, room - 1);
    close(fd);
    text[MAX(size, 0)] = '\0';
    return size > 0;
}

bool thread_state_read(uint32_t pid, uint32_t tid, ThreadState *state)
{
    char text[2048];
    if (!read_text(pid, tid, "stat", text, sizeof text))
        return false;
    // The name may itself hold parentheses.
    char *name = strchr(text, '(');
    char *at = strrchr(text, ')');
    if (!name || !at || strlen(at) < 3)
        return false;
    *state = (ThreadState){.is_running = at[2] == 'R'};
    snprintf(state->name, sizeof state->name, "%.*s", (int)(at - name - 1), name + 1);
    at += 3;
    uint64_t fields[FIELD_CPU + 1];
    for (int i = 4; i <= FIELD_CPU; i++)
        fields[i] = strtoull(at, &at, 10);
    state->cpu = (uint32_t)fields[FIELD_CPU];
    state->image = fields[FIELD_CODE_START] + fields[FIELD_CODE_END] + fields[FIELD_STACK_START];
    state->cpu_time = (fields[FIELD_USER_TIME] + fields[FIELD_SYSTEM_TIME]) *
                      (1000000000 / (uint64_t)sysconf(_SC_CLK_TCK));
    // This is finer, where the kernel keeps it.
    if (read_text(pid, tid, "schedstat", text, sizeof text))
        state->cpu_time = MAX(state->cpu_time, strtoull(text, NULL, 10));
    return true;
}
