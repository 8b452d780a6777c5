#include "recording/proc_events.h"

#include "os/folder.h"
#include "os/sysfs.h"

#include <stdio.h>

static FILE *open_in_proc(uint32_t pid, const char *name)
{
    char *path = xformat("/proc/%u/%s", pid, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

// A line reads "7f00-7f80 r-xp 00026000 fe:00 1234    /usr/lib/libc.so.6".
static bool parse_mapping(char *line, Event *event)
{
    line[strcspn(line, "\n")] = '\0';
    event->address = strtoull(line, &line, 16);
    if (*line != '-')
        return false;
    event->size = strtoull(line + 1, &line, 16) - event->address;
    if (strlen(line) < 6 || line[3] != 'x')
        return false;
    event->offset = strtoull(line + 6, &line, 16);
    for (int field = 0; field < 2; field++) {
        line += strspn(line, " ");
        line += strcspn(line, " ");
    }
    line += strspn(line, " ");
    event->name = *line ? line : "//anon";
    return true;
}

void proc_list_mappings(uint32_t pid, EventHandler *handler, void *context)
{
    FILE *maps = open_in_proc(pid, "maps");
    if (!maps)
        return;
    char *line = NULL;
    size_t capacity = 0;
    Event event = {.kind = EVENT_MAP, .pid = pid, .tid = pid};
    while (getline(&line, &capacity, maps) > 0)
        if (parse_mapping(line, &event))
            handler(context, &event);
    free(line);
    fclose(maps);
}

static void list_numbers(const char *folder, U32Vec *numbers)
{
    StringVec names = {0};
    folder_list(folder, &names);
    uint64_t number = 0;
    VEC_EACH (name, &names)
        if (parse_number(*name, &number))
            VEC_PUSH(numbers, (uint32_t)number);
    string_vec_free(&names);
}

void proc_list_processes(U32Vec *pids)
{
    list_numbers("/proc", pids);
}

void proc_list_threads(uint32_t pid, U32Vec *tids)
{
    char *folder = xformat("/proc/%u/task", pid);
    list_numbers(folder, tids);
    free(folder);
}

uint32_t proc_own_pid(uint32_t pid)
{
    FILE *status = open_in_proc(pid, "status");
    if (!status)
        return pid;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, status) > 0)
        if (strncmp(line, "NStgid:\t", 8) == 0)
            pid = (uint32_t)strtoul(strrchr(line, '\t'), NULL, 10);
    free(line);
    fclose(status);
    return pid;
}
