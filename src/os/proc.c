#include "os/proc.h"

#include "os/file.h"
#include "os/sysfs.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// A line reads "7f00-7f80 r-xp 00026000 fe:00 1234    /usr/lib/libc.so.6".
static void add_mapping(char *line, CodeMappings *mappings)
{
    CodeMapping mapping = {.start = strtoull(line, &line, 16)};
    mapping.end = strtoull(line + (*line == '-'), &line, 16);
    if (strlen(line) < strlen(" r-xp "))
        return;
    mapping.is_code = line[3] == 'x';
    mapping.offset = strtoull(line + strlen(" r-xp "), &line, 16);
    for (int field = 0; field < 2; field++) {
        line += strspn(line, " ");
        line += strcspn(line, " ");
    }
    mapping.path = xstrdup(line + strspn(line, " "));
    VEC_PUSH(mappings, mapping);
}

uint32_t proc_live_thread(uint32_t pid)
{
    U32Vec tids = {0};
    char byte[2];
    if (!proc_read_thread_file(pid, pid, "maps", byte, sizeof byte))
        proc_list_threads(pid, &tids);
    uint32_t live = pid;
    for (size_t i = 0; i < tids.count && live == pid; i++)
        live = tids.items[i];
    VEC_FREE(&tids);
    return live;
}

bool proc_read_mappings(uint32_t pid, CodeMappings *mappings)
{
    char *text = sysfs_text("/proc/%u/maps", proc_live_thread(pid));
    if (!text)
        return false;
    for (char *rest = text; rest;)
        add_mapping(strsep(&rest, "\n"), mappings);
    free(text);
    return true;
}

bool proc_read_code(uint32_t pid, CodeMappings *mappings)
{
    size_t kept = mappings->count;
    bool is_read = proc_read_mappings(pid, mappings);
    for (size_t i = kept; i < mappings->count; i++) {
        if (mappings->items[i].is_code)
            mappings->items[kept++] = mappings->items[i];
        else
            free(mappings->items[i].path);
    }
    mappings->count = kept;
    return is_read;
}

void code_mappings_deinit(CodeMappings *mappings)
{
    VEC_EACH (mapping, mappings)
        free(mapping->path);
    VEC_FREE(mappings);
}

static void take_numbers(StringVec *names, U32Vec *numbers)
{
    uint64_t number = 0;
    VEC_EACH (name, names)
        if (parse_number(*name, &number))
            VEC_PUSH(numbers, (uint32_t)number);
    string_vec_free(names);
}

void proc_list_processes(U32Vec *pids)
{
    StringVec names = {0};
    sysfs_list(&names, "/proc");
    take_numbers(&names, pids);
}

void proc_list_threads(uint32_t pid, U32Vec *tids)
{
    StringVec names = {0};
    sysfs_list(&names, "/proc/%u/task", pid);
    take_numbers(&names, tids);
}

uint64_t proc_status_number(uint32_t pid, const char *key, int base)
{
    char *text = sysfs_text("/proc/%u/status", pid);
    uint64_t number = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (strcmp(strsep(&line, ":"), key) == 0 && line && strrchr(line, '\t'))
            number = strtoull(strrchr(line, '\t'), NULL, base);
    free(text);
    return number;
}

// As proc(5) numbers them.
enum {
    FIELD_USER_TIME = 14,
    FIELD_SYSTEM_TIME = 15,
    FIELD_CODE_START = 26,
    FIELD_CODE_END = 27,
    FIELD_STACK_START = 28,
    FIELD_CPU = 39,
};

bool proc_read_thread_file(uint32_t pid, uint32_t tid, const char *name, char *text, size_t room)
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
    if (!proc_read_thread_file(pid, tid, "stat", text, sizeof text))
        return false;
    // The name may itself hold parentheses.
    char *name = strchr(text, '(');
    char *at = strrchr(text, ')');
    if (!name || !at || strlen(at) < 3)
        return false;
    *state = (ThreadState){.is_running = at[2] == 'R', .is_stopped = at[2] == 'T' || at[2] == 't'};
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
    if (proc_read_thread_file(pid, tid, "schedstat", text, sizeof text))
        state->cpu_time = MAX(state->cpu_time, strtoull(text, NULL, 10));
    return true;
}

double proc_cpu_seconds(uint32_t pid)
{
    const int first_time = 12;  // of four, among the fields after the name
    char *text = sysfs_text("/proc/%u/stat", pid);
    char *rest = text ? strrchr(text, ')') : NULL;
    double ticks = 0;
    for (int field = 0; rest && field < first_time + 4; field++) {
        const char *word = strsep(&rest, " ");
        ticks += field >= first_time ? strtod(word, NULL) : 0;
    }
    free(text);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

bool proc_has_other_root(uint32_t pid)
{
    char *root = xformat("/proc/%u/root", pid);
    bool is_other = !file_is_same(root, "/") && access(root, F_OK) == 0;
    free(root);
    return is_other;
}
