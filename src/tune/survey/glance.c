#include "tune/survey/glance.h"

#include "os/family.h"

#include <stdio.h>

static uint32_t program_of(pid_t pid, uint32_t launcher, Modules *modules)
{
    char *link = xformat("/proc/%d/exe", (int)pid);
    char *path = realpath(link, NULL);
    uint32_t module = path ? modules_add(modules, path, launcher) : NONE;
    free(path);
    free(link);
    return module;
}

// A line reads "7f00-7f80 r-xp 00026000 fe:00 1234    /usr/lib/libc.so.6".
static const char *executable_file(char *line)
{
    line[strcspn(line, "\n")] = '\0';
    const char *access = strchr(line, ' ');
    return access && strncmp(access, " r-x", 4) == 0 ? strchr(line, '/') : NULL;
}

static void count_mapped_files(const Relative *process, uint32_t program, Modules *modules)
{
    char *name = xformat("/proc/%d/maps", (int)process->pid);
    FILE *maps = fopen(name, "re");
    free(name);
    if (!maps)
        return;
    char *line = NULL;
    size_t capacity = 0;
    uint32_t previous = NONE;
    while (getline(&line, &capacity, maps) > 0) {
        const char *path = executable_file(line);
        uint32_t module = path ? modules_add(modules, path, program) : previous;
        if (module != previous)
            modules->all.items[module].samples += process->running_threads;
        previous = module;
    }
    free(line);
    fclose(maps);
}

void glance_at_family(pid_t root, Modules *modules)
{
    Family family = {0};
    family_list(root, &family);
    VEC_EACH (process, &family) {
        if (!process->running_threads)
            continue;
        uint32_t launcher = program_of(process->parent, NONE, modules);
        count_mapped_files(process, program_of(process->pid, launcher, modules), modules);
        modules->samples += process->running_threads;
    }
    VEC_FREE(&family);
}
