#include "recording/perf/data.h"

#include "os/events/names.h"
#include "recording/perf/identity.h"
#include "recording/perf/kernel.h"
#include "recording/perf/record.h"
#include "recording/tasks.h"

#include <inttypes.h>
#include <sys/utsname.h>

typedef struct {
    PerfFile file;
    Recording *recording;
    U32Vec events;  // the recording's, by the file's
    Tasks tasks;
    Spaces spaces;
    PerfKernel kernel;
    Unwinder unwinder;
    Walk walk;
    bool can_unwind;
    U32Vec frames;  // of the current sample, the innermost first
    uint64_t lost_records, lost_samples, unreadable;
} Converting;

static Task *task_of(Converting *run, uint32_t tid)
{
    Task *task = task_at(&run->tasks, tid);
    if (!task->name[0])
        snprintf(task->name, sizeof task->name, "%s", tid ? "[unknown]" : "swapper");
    return task;
}

static uint32_t thread_of(Converting *run, const Event *event)
{
    task_of(run, event->pid);
    task_of(run, event->tid);
    return task_thread(&run->tasks, run->recording, event->pid, event->tid);
}

static void name_task(Converting *run, const Event *event, const char *name)
{
    Task *task = task_of(run, event->tid);
    if (event->kind != EVENT_RENAME) {
        roots_deinit(&task->roots);
        task->process = task->thread = NONE;
    }
    snprintf(task->name, sizeof task->name, "%s", name);
    if (task->thread != NONE) {
        task->thread = NONE;
        thread_of(run, event);
    }
}

// `context` is one of the markers of a call chain.
static uint32_t frame_in(Converting *run, uint64_t context, uint32_t pid, uint64_t address,
                         bool is_return)
{
    Recording *recording = run->recording;
    if (context == PERF_CONTEXT_KERNEL)
        return perf_kernel_frame(&run->kernel, address, is_return);
    if (context != PERF_CONTEXT_USER)
        return recording_frame(recording, recording_module(recording, CODE_UNKNOWN, "[guest]"),
                               address, is_return);
    const Mapping *mapping = space_find(spaces_at(&run->spaces, pid), address - is_return);
    Binary *binary = NULL;
    return binaries_frame(&run->unwinder.binaries, pid, mapping, address, is_return, &binary);
}

static uint64_t context_of_address(uint64_t address)
{
    return is_kernel_address(address) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
}

static uint64_t context_of(const PerfDecoded *sample)
{
    if (sample->mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN)
        return context_of_address(sample->event.address);
    if (sample->mode == PERF_RECORD_MISC_KERNEL)
        return PERF_CONTEXT_KERNEL;
    return sample->mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER : PERF_CONTEXT_GUEST;
}

// Each part of a chain begins with the place that was interrupted. For the first part, the sample's
// own address is the more exact.
static void add_chain(Converting *run, const PerfDecoded *sample, size_t most_user_frames)
{
    const Event *event = &sample->event;
    uint64_t own_context = context_of(sample);
    uint64_t context = own_context;
    if (context != PERF_CONTEXT_USER || most_user_frames > 0)
        VEC_PUSH(&run->frames, frame_in(run, context, event->pid, event->address, false));
    size_t depth = 0;
    for (Cursor in = event->kernel_frames; cursor_left(&in);) {
        uint64_t address = cursor_uint(&in, 8);
        if (address >= PERF_CONTEXT_MAX) {
            context = address;
            depth = 0;
            continue;
        }
        bool is_return = depth++ > 0;
        bool is_wanted = context != PERF_CONTEXT_USER || depth <= most_user_frames;
        if (is_wanted && address && (is_return || context != own_context))
            VEC_PUSH(&run->frames, frame_in(run, context, event->pid, address, is_return));
    }
}

static uint32_t unwind_copy(Converting *run, const Event *event)
{
    Walk *walk = &run->walk;
    walk->pid = event->pid;
    walk->space = spaces_at(&run->spaces, event->pid);
    walk->memory = (StackMemory){.window = event->stack};
    walk->registers = event->registers;
    walk->is_return = false;
    walk->frames.count = 0;
    Roots *roots = &task_of(run, event->tid)->roots;
    WalkEnd end = roots_walk(roots, &run->unwinder, walk);
    return roots_complete(roots, &run->unwinder, walk, end, 0);
}

static Branch read_branch(Converting *run, uint32_t pid, Cursor *in)
{
    uint64_t from = cursor_uint(in, 8);
    uint64_t to = cursor_uint(in, 8);
    Branch branch = {.mispredicted = cursor_uint(in, 8) & 1};
    branch.from = frame_in(run, context_of_address(from), pid, from, false);
    branch.to = frame_in(run, context_of_address(to), pid, to, false);
    return branch;
}

static uint32_t stack_of(Converting *run, const struct perf_event_attr *attr,
                         const PerfDecoded *sample)
{
    const Event *event = &sample->event;
    bool has_copy = run->can_unwind && event->has_registers && event->stack.size;
    bool has_calls = !has_copy && attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
    uint32_t stack = has_copy ? unwind_copy(run, event) : NONE;
    add_chain(run, sample, has_copy ? 0 : has_calls ? 1 : SIZE_MAX);
    for (Cursor in = event->branches; has_calls && cursor_left(&in);)
        VEC_PUSH(&run->frames, read_branch(run, event->pid, &in).from);
    while (run->frames.count)
        stack = recording_stack(run->recording, stack, VEC_POP(&run->frames));
    return stack;
}

static void add_sample(Converting *run, const PerfRecord *record, const PerfDecoded *sample)
{
    const struct perf_event_attr *attr = &run->file.events.items[record->event].attr;
    const Event *event = &sample->event;
    uint32_t stack = stack_of(run, attr, sample);
    VEC_PUSH(&run->recording->samples,
             {record->time, event->size, thread_of(run, event), stack, 1,
              (uint16_t)run->events.items[record->event], .cpu = (uint16_t)event->cpu});
    // A list of only some kinds of branch would pass for a path that was never taken.
    if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_ANY)
        for (Cursor in = event->branches; cursor_left(&in);)
            recording_add_branch(run->recording, read_branch(run, event->pid, &in));
}

static void add_mapping(Converting *run, PerfDecoded *mapping)
{
    Event *event = &mapping->event;
    if (mapping->mode == PERF_RECORD_MISC_KERNEL)
        perf_kernel_map(&run->kernel, event);
    if (mapping->mode != PERF_RECORD_MISC_USER && mapping->mode != PERF_RECORD_MISC_CPUMODE_UNKNOWN)
        return;
    if (!event->build_id.size)
        event->build_id = perf_file_build_id(&run->file, event->name);
    binaries_map(&run->unwinder.binaries, spaces_at(&run->spaces, event->pid), event);
}

static void convert_record(Converting *run, const PerfRecord *record)
{
    PerfDecoded decoded;
    const Event *event = &decoded.event;
    if (!perf_record_decode(&run->file.events.items[record->event].attr,
                            perf_file_record(&run->file, record), &decoded)) {
        run->unreadable++;
        return;
    }
    spaces_update(&run->spaces, event);
    if (event->kind == EVENT_SAMPLE) {
        add_sample(run, record, &decoded);
    } else if (event->kind == EVENT_MAP) {
        add_mapping(run, &decoded);
    } else if (event->kind == EVENT_FORK) {
        Task parent = *task_of(run, event->parent_tid);
        name_task(run, event, parent.name);
    } else if (event->kind == EVENT_EXEC || event->kind == EVENT_RENAME) {
        name_task(run, event, event->name);
    } else if (event->kind == EVENT_LOST) {
        *(decoded.type == PERF_RECORD_LOST ? &run->lost_records : &run->lost_samples) +=
            event->size;
    }
}

static uint32_t add_event(Recording *recording, const PerfEvent *event)
{
    const struct perf_event_attr *attr = &event->attr;
    char *name = event->name ? xstrdup(event->name) : generic_event_name(attr->type, attr->config);
    if (!name)
        name = xformat("%u/config=0x%llx/", attr->type, attr->config);
    bool is_time = attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
    if (!recording->events.count && attr->freq)
        recording->frequency = attr->sample_freq;
    uint32_t index = recording_add_event(recording, name, is_time);
    free(name);
    return index;
}

static void describe_session(Converting *run)
{
    const PerfFile *file = &run->file;
    VEC_EACH (event, &file->events)
        VEC_PUSH(&run->events, event->samples ? add_event(run->recording, event) : NONE);
    if (!run->recording->events.count && file->events.count)
        add_event(run->recording, file->events.items);
    // Without a "--", perf's options cannot be told from the command.
    size_t first = 0;
    for (size_t i = file->command.count; i-- > 0;)
        if (strcmp(file->command.items[i], "--") == 0)
            first = i + 1;
    for (size_t i = first; i < file->command.count; i++)
        VEC_PUSH(&run->recording->command, xstrdup(file->command.items[i]));
    struct utsname system;
    run->can_unwind =
        !file->machine || (uname(&system) == 0 && strcmp(file->machine, system.machine) == 0);
}

static Error *convert(const char *path, Converting *run)
{
    Recording *recording = run->recording;
    describe_session(run);
    VEC_EACH (record, &run->file.records)
        convert_record(run, record);
    jit_maps_update(&run->unwinder.binaries.jit, recording);
    // Since Linux 6.1, perf ends with a total that repeats what the kernel has reported.
    recording->lost = MAX(run->lost_records, run->lost_samples);
    const char *damage = run->file.damage;
    if (!recording->samples.count && (damage || run->unreadable || !recording->events.count))
        return error_new("%s: %s, and no sample in it can be read", path,
                         damage ? damage : "is damaged");
    if (damage)
        recording_warn(recording, "%s: %s; using the %zu samples that are intact", path, damage,
                       recording->samples.count);
    if (run->unreadable)
        recording_warn(recording, "%s: passed over %" PRIu64 " damaged records", path,
                       run->unreadable);
    return NULL;
}

Error *perf_data_read(const char *path, Cursor bytes, uint64_t written, Recording *recording)
{
    Converting run = {.recording = recording, .unwinder.binaries.recording = recording};
    run.unwinder.binaries.is_past = true;
    run.kernel = (PerfKernel){&run.file, .recording = recording};
    Error *error = perf_file_parse(path, bytes, &run.file);
    run.unwinder.binaries.trusted_until = time_of_trust(&run.file, written);
    if (!error)
        error = convert(path, &run);
    if (!error)
        check_vdso(&run.file, &run.unwinder.binaries);
    tasks_deinit(&run.tasks);
    spaces_deinit(&run.spaces);
    perf_kernel_deinit(&run.kernel);
    unwinder_deinit(&run.unwinder);
    VEC_FREE(&run.walk.frames);
    VEC_FREE(&run.frames);
    VEC_FREE(&run.events);
    perf_file_deinit(&run.file);
    return error;
}
