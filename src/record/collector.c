#include "record/collector.h"

#include "os/sysfs.h"
#include "record/proc_events.h"

enum {
    REST_AFTER_SCAN = 50000000  // nanoseconds
};

void collector_init(Collector *collector, Recording *recording, bool has_stacks)
{
    *collector = (Collector){.recording = recording, .has_stacks = has_stacks};
    collector->unwinder.binaries.recording = recording;
}

static void set_name(Task *task, const char *name)
{
    snprintf(task->name, sizeof task->name, "%s", name);
    task->thread = NONE;
}

static Task *named_task(Collector *collector, uint32_t tid)
{
    Task *task = task_at(&collector->tasks, tid);
    if (!task->name[0]) {
        char *name = sysfs_line("/proc/%u/comm", tid);
        set_name(task, name && *name ? name : tid ? "[unknown]" : "[interrupts]");
        free(name);
    }
    return task;
}

static void begin_task(Collector *collector, uint32_t tid, const char *name)
{
    Task *task = task_at(&collector->tasks, tid);
    roots_deinit(&task->roots);
    *task = (Task){.process = NONE};
    set_name(task, name);
}

static uint32_t thread_of(Collector *collector, uint32_t pid, uint32_t tid)
{
    named_task(collector, pid);
    named_task(collector, tid);
    return task_thread(&collector->tasks, collector->recording, pid, tid);
}

void collector_scan(Collector *collector, uint32_t pid)
{
    named_task(collector, pid);
    proc_list_mappings(pid, collector_take, collector);
}

static WalkEnd walk_from(Collector *collector, const Event *event)
{
    Walk *walk = &collector->walk;
    walk->pid = event->pid;
    walk->tid = event->tid;
    walk->lacks_frame_pointer = event->is_partial;
    walk->space = spaces_at(&collector->spaces, event->pid);
    walk->memory.window = event->stack;
    walk->memory.pid = 0;
    walk->registers = event->registers;
    walk->is_return = false;
    walk->frames.count = 0;
    return roots_walk(&task_at(&collector->tasks, event->tid)->roots, &collector->unwinder, walk);
}

// The event of a mapping may have been lost, or have come before anyone listened.
static bool scan_again(Collector *collector, const Event *event)
{
    Task *leader = task_at(&collector->tasks, event->pid);
    if (event->time < leader->next_scan)
        return false;
    leader->next_scan = event->time + REST_AFTER_SCAN;
    collector_scan(collector, event->pid);
    return true;
}

static uint32_t user_frame(Collector *collector, uint32_t pid, uint64_t address)
{
    const Mapping *mapping = space_find(spaces_at(&collector->spaces, pid), address);
    Binary *binary = NULL;
    return binaries_frame(&collector->unwinder.binaries, pid, mapping, address, false, &binary);
}

uint32_t collector_user_stack(Collector *collector, const Event *event)
{
    if (!event->has_registers) {
        if (is_kernel_address(event->address))
            return NONE;
        if (!space_find(spaces_at(&collector->spaces, event->pid), event->address))
            scan_again(collector, event);
        collector->recording->cut += collector->has_stacks;
        return recording_stack(collector->recording, NONE,
                               user_frame(collector, event->pid, event->address));
    }
    WalkEnd end = walk_from(collector, event);
    if (end == WALK_UNMAPPED && scan_again(collector, event))
        end = walk_from(collector, event);
    // During exec the registers are still those of the old program.
    if (is_kernel_address(event->address) &&
        !space_find(collector->walk.space, event->registers.columns[DWARF_RETURN_ADDRESS]))
        return NONE;
    return roots_complete(&task_at(&collector->tasks, event->tid)->roots, &collector->unwinder,
                          &collector->walk, end, event->time);
}

static uint32_t add_kernel_frames(Collector *collector, const Event *event, uint32_t stack)
{
    Recording *recording = collector->recording;
    U32Vec *frames = &collector->kernel_frames;
    frames->count = 0;
    VEC_PUSH(frames, kernel_frame(&collector->kernel, recording, event->address, false));
    bool is_first = true;
    for (Cursor in = event->kernel_frames; cursor_left(&in);) {
        uint64_t address = cursor_uint(&in, 8);
        if (address >= PERF_CONTEXT_MAX || !is_kernel_address(address))
            continue;
        if (!is_first)
            VEC_PUSH(frames, kernel_frame(&collector->kernel, recording, address, true));
        is_first = false;
    }
    while (frames->count)
        stack = recording_stack(recording, stack, VEC_POP(frames));
    return stack;
}

static uint32_t branch_end(Collector *collector, uint32_t pid, uint64_t address)
{
    return is_kernel_address(address)
               ? kernel_frame(&collector->kernel, collector->recording, address, false)
               : user_frame(collector, pid, address);
}

static void add_branches(Collector *collector, const Event *event)
{
    for (Cursor in = event->branches; cursor_left(&in);) {
        Branch branch = {.from = branch_end(collector, event->pid, cursor_uint(&in, 8))};
        branch.to = branch_end(collector, event->pid, cursor_uint(&in, 8));
        branch.mispredicted = cursor_uint(&in, 8) & 1;
        recording_add_branch(collector->recording, branch);
    }
}

// The idle task also handles interrupts, which are worth keeping.
static bool is_asleep(const Collector *collector, const Event *event)
{
    if (event->pid != 0 || !is_kernel_address(event->address))
        return false;
    const char *name = kernel_name_at(&collector->kernel, event->address);
    return !*name || strstr(name, "idle") || strstr(name, "halt");
}

void collector_add(Collector *collector, uint32_t pid, uint32_t tid, Sample sample)
{
    // A record can be overtaken between taking its time and being written.
    sample.time = collector->last_time = MAX(collector->last_time, sample.time);
    sample.thread = thread_of(collector, pid, tid);
    VEC_PUSH(&collector->recording->samples, sample);
    collector->samples += sample.count;
}

static void add_sample(Collector *collector, const Event *event)
{
    if (is_asleep(collector, event))
        return;
    uint32_t stack = collector_user_stack(collector, event);
    if (is_kernel_address(event->address))
        stack = add_kernel_frames(collector, event, stack);
    collector_add(collector, event->pid, event->tid,
                  (Sample){event->time, event->size, .stack = stack, .count = 1,
                           .cpu = (uint16_t)event->cpu});
    add_branches(collector, event);
}

static void add_fork(Collector *collector, const Event *event)
{
    Task parent = *named_task(collector, event->parent_tid);
    begin_task(collector, event->tid, parent.name);
}

static void rename_task(Collector *collector, const Event *event)
{
    Task *task = task_at(&collector->tasks, event->tid);
    bool is_recorded = task->thread != NONE;
    set_name(task, event->name);
    if (is_recorded)
        thread_of(collector, event->pid, event->tid);
}

void collector_take(void *context, const Event *event)
{
    Collector *collector = context;
    spaces_update(&collector->spaces, event);
    if (event->kind == EVENT_SAMPLE)
        add_sample(collector, event);
    else if (event->kind == EVENT_MAP)
        binaries_map(&collector->unwinder.binaries, spaces_at(&collector->spaces, event->pid),
                     event);
    else if (event->kind == EVENT_FORK)
        add_fork(collector, event);
    else if (event->kind == EVENT_EXEC)
        begin_task(collector, event->pid, event->name);
    else if (event->kind == EVENT_RENAME)
        rename_task(collector, event);
    else if (event->kind == EVENT_EXIT)
        roots_deinit(&task_at(&collector->tasks, event->tid)->roots);
    else if (event->kind == EVENT_LOST)
        collector->recording->lost += event->size;
    else if (event->kind == EVENT_THROTTLE)
        collector->throttles++;
}

void collector_deinit(Collector *collector)
{
    tasks_deinit(&collector->tasks);
    spaces_deinit(&collector->spaces);
    unwinder_deinit(&collector->unwinder);
    kernel_symbols_deinit(&collector->kernel);
    VEC_FREE(&collector->walk.memory.copy);
    VEC_FREE(&collector->walk.frames);
    VEC_FREE(&collector->kernel_frames);
}
