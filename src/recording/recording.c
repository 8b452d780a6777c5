#include "recording/recording.h"

#include "base/hash.h"

static uint64_t key_of(const char *name, uint32_t owner)
{
    return key_of_text(name) + owner;
}

uint32_t recording_add_event(Recording *recording, const char *name, bool is_time)
{
    VEC_PUSH(&recording->events, (RecordedEvent){xstrdup(name), is_time});
    return (uint32_t)recording->events.count - 1;
}

uint32_t recording_add_module(Recording *recording, CodeKind kind, const char *path)
{
    VEC_PUSH(&recording->modules, (RecordedModule){.kind = kind, .path = xstrdup(path)});
    return (uint32_t)recording->modules.count - 1;
}

uint32_t recording_module(Recording *recording, CodeKind kind, const char *path)
{
    uint64_t *number = map_at(&recording->modules_by_name, key_of(path, kind));
    if (!*number)
        *number = recording_add_module(recording, kind, path) + 1;
    return (uint32_t)(*number - 1);
}

void recording_add_symbol(Recording *recording, uint32_t module, uint64_t address, uint64_t size,
                          const char *name)
{
    RecordedModule *owner = &recording->modules.items[module];
    VEC_PUSH(&owner->symbols, (RecordedSymbol){address, size, xstrdup(name)});
}

uint32_t recording_add_process(Recording *recording, uint32_t pid, const char *name)
{
    VEC_PUSH(&recording->processes, (RecordedProcess){pid, xstrdup(name)});
    return (uint32_t)recording->processes.count - 1;
}

uint32_t recording_thread(Recording *recording, uint32_t process, uint32_t tid, const char *name)
{
    uint32_t number =
        VEC_INTERN(&recording->threads, &recording->threads_by_ids, (uint64_t)process << 32 | tid,
                   (RecordedThread){.tid = tid, .process = process});
    RecordedThread *thread = &recording->threads.items[number];
    char *copy = xstrdup(name);
    free(thread->name);
    thread->name = copy;
    return number;
}

uint32_t recording_frame(Recording *recording, uint32_t module, uint64_t address, bool is_return)
{
    return VEC_INTERN(&recording->frames, &recording->modules.items[module].frames[is_return],
                      address, (StackFrame){address, module, is_return});
}

uint32_t recording_named_frame(Recording *recording, uint32_t module, const char *name)
{
    uint64_t *number = map_at(&recording->frames_by_name, key_of(name, module));
    if (!*number) {
        uint64_t address = recording->modules.items[module].symbols.count + 1;
        recording_add_symbol(recording, module, address, 1, name);
        *number = recording_frame(recording, module, address, false) + 1;
    }
    return (uint32_t)(*number - 1);
}

static uint32_t add_stack(Recording *recording, uint32_t caller, uint32_t frame)
{
    VEC_PUSH(&recording->stacks, (StackNode){caller, frame});
    return (uint32_t)recording->stacks.count - 1;
}

uint32_t recording_stack(Recording *recording, uint32_t caller, uint32_t frame)
{
    // Most nodes come straight after their caller, and need no place in the table.
    size_t next = (uint32_t)(caller + 1);
    if (next == recording->stacks.count)
        return add_stack(recording, caller, frame);
    const StackNode *node = &recording->stacks.items[next];
    if (node->caller == caller && node->frame == frame)
        return (uint32_t)next;
    uint64_t *number = map_at(&recording->stacks_by_parts, (uint64_t)caller << 32 | frame);
    if (!*number)
        *number = add_stack(recording, caller, frame) + 1;
    return (uint32_t)(*number - 1);
}

uint32_t recording_mark(Recording *recording, uint32_t caller, const char *mark)
{
    uint32_t marks = recording_module(recording, CODE_NAMES, mark);
    return recording_stack(recording, caller, recording_named_frame(recording, marks, mark));
}

void recording_add_branch(Recording *recording, Branch branch)
{
    size_t sample = recording->samples.count - 1;
    if (!recording->branch_runs.count || VEC_LAST(&recording->branch_runs).sample != sample)
        VEC_PUSH(&recording->branch_runs, (BranchRun){sample, recording->branches.count, 0});
    VEC_LAST(&recording->branch_runs).count++;
    VEC_PUSH(&recording->branches, branch);
}

void recording_warn(Recording *recording, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    VEC_PUSH(&recording->warnings, xvformat(format, args));
    va_end(args);
}

void recording_finish(Recording *recording)
{
    VEC_EACH (module, &recording->modules)
        VEC_SORT(&module->symbols, compare_by_key);
    if (!recording->samples.count)
        return;
    uint64_t first = recording->samples.items[0].time;
    if (!recording->start_time || recording->start_time > first)
        recording->start_time = first;
}

static void module_deinit(RecordedModule *module)
{
    free(module->path);
    VEC_FREE(&module->build_id);
    VEC_FREE(&module->image);
    VEC_FREE(&module->debug_image);
    VEC_EACH (symbol, &module->symbols)
        free(symbol->name);
    VEC_FREE(&module->symbols);
    map_deinit(&module->frames[false]);
    map_deinit(&module->frames[true]);
}

void recording_deinit(Recording *recording)
{
    string_vec_free(&recording->command);
    string_vec_free(&recording->options);
    string_vec_free(&recording->warnings);
    VEC_EACH (event, &recording->events)
        free(event->name);
    VEC_EACH (module, &recording->modules)
        module_deinit(module);
    VEC_EACH (process, &recording->processes)
        free(process->name);
    VEC_EACH (thread, &recording->threads)
        free(thread->name);
    VEC_FREE(&recording->events);
    VEC_FREE(&recording->modules);
    VEC_FREE(&recording->processes);
    VEC_FREE(&recording->threads);
    VEC_FREE(&recording->frames);
    VEC_FREE(&recording->stacks);
    VEC_FREE(&recording->samples);
    VEC_FREE(&recording->branches);
    VEC_FREE(&recording->branch_runs);
    map_deinit(&recording->modules_by_name);
    map_deinit(&recording->stacks_by_parts);
    map_deinit(&recording->frames_by_name);
    map_deinit(&recording->threads_by_ids);
    *recording = (Recording){0};
}

const RecordedSymbol *recorded_symbol_at(const RecordedModule *module, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&module->symbols, address + 1);
    const RecordedSymbol *symbol = after ? &module->symbols.items[after - 1] : NULL;
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

const char *recording_target(const Recording *recording)
{
    VEC_EACH (option, &recording->options)
        if (starts_with(*option, "--pid=") || starts_with(*option, "--all-cpus"))
            return *option;
    return NULL;
}
