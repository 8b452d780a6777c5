#include "tune/survey/glance.h"

#include "os/family.h"
#include "os/proc.h"

static uint32_t program_of(pid_t pid, uint32_t launcher, Modules *modules)
{
    char *link = xformat("/proc/%d/exe", (int)pid);
    char *path = realpath(link, NULL);
    uint32_t module = path ? modules_add(modules, path, launcher) : NONE;
    free(path);
    free(link);
    return module;
}

static unsigned count_running_threads(uint32_t pid)
{
    U32Vec tids = {0};
    proc_list_threads(pid, &tids);
    unsigned running = 0;
    ThreadState state;
    VEC_EACH (tid, &tids)
        running += thread_state_read(pid, *tid, &state) && state.is_running;
    VEC_FREE(&tids);
    return running;
}

static void count_mapped_files(uint32_t pid, unsigned samples, uint32_t program, Modules *modules)
{
    CodeMappings mappings = {0};
    proc_read_code(pid, &mappings);
    uint32_t previous = NONE;
    VEC_EACH (mapping, &mappings) {
        uint32_t module =
            mapping->path[0] == '/' ? modules_add(modules, mapping->path, program) : previous;
        if (module != previous)
            modules->all.items[module].samples += samples;
        previous = module;
    }
    code_mappings_deinit(&mappings);
}

void glance_at_family(pid_t root, Modules *modules)
{
    Family family = {0};
    family_list(root, &family);
    VEC_EACH (process, &family) {
        unsigned samples = count_running_threads((uint32_t)process->pid);
        if (!samples || proc_has_other_root((uint32_t)process->pid))
            continue;
        uint32_t program =
            program_of(process->pid, program_of(process->parent, NONE, modules), modules);
        count_mapped_files((uint32_t)process->pid, samples, program, modules);
        if (program != NONE)
            modules->all.items[program].process_samples += samples;
        modules->samples += samples;
    }
    VEC_FREE(&family);
}
