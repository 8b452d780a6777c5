#include "profile/recorded.h"

#include "elf/origins.h"
#include "recording/open.h"
#include "recording/recorded_file.h"

#include <math.h>
#include <stdio.h>

// In the time of a simple instruction. These are rough: only the ratios within one recording are
// meant to be right.
#define COST_PER_NANOSECOND 8.0
#define COST_PER_EVENT 2.5
#define COST_PER_BRANCH 40.0

enum {
    BRANCH_BATCH = 1 << 20
};

typedef struct {
    const Recording *recording;
    const Program *program;
    uint64_t *addresses;  // by frame; 0 outside the program
    bool *uses_event;
    Observations *observed;
    uint64_t samples;  // in the program
    double cost;       // that those stand for
    const StringVec *copies;
} Observing;

static bool has_its_name(const RecordedModule *module, const ElfFile *elf)
{
    return module->kind == CODE_FILE &&
           (file_is_same(module->path, elf->path) ||
            strcmp(path_name(module->path), path_name(elf->path)) == 0);
}

static bool is_the_program(const RecordedModule *module, const ElfFile *elf)
{
    Cursor id = elf_build_id(elf);
    if (module->kind != CODE_FILE || !module->build_id.count)
        return has_its_name(module, elf) && (!module->file_size || module->file_size == elf->size);
    return id.size &&
           memcmp(id.data, module->build_id.items, MIN(id.size, module->build_id.count)) == 0;
}

// The instruction that an address of a copy stands for; or, for a return address, the one after the
// call. 0 if there is none.
static uint64_t original_address(const Program *program, const OriginRuns *origins,
                                 uint64_t address, bool is_return)
{
    if (program_code_at(program, address))
        return address;
    uint64_t origin = find_origin(origins, address - is_return);
    for (unsigned i = is_return; origin && i <= MAX_INSN_BYTES; i++) {
        uint64_t near = is_return ? origin + i : origin - i;
        if (bitmap_has(&program->instruction_starts, near))
            return near;
    }
    return 0;
}

// `origins` is NULL if `elf` is the program itself.
static void place_frames(Observing *run, uint32_t module, const ElfFile *elf,
                         const OriginRuns *origins)
{
    const Recording *recording = run->recording;
    for (size_t i = 0; i < recording->frames.count; i++) {
        const StackFrame *frame = &recording->frames.items[i];
        if (frame->module != module)
            continue;
        uint64_t address = recording->modules.items[module].has_offsets
                               ? address_of_offset(elf, frame->address)
                               : frame->address;
        run->addresses[i] =
            origins ? original_address(run->program, origins, address, frame->is_return) : address;
    }
}

static bool place_if_copy(Observing *run, uint32_t module, const char *path)
{
    const ElfFile *original = &run->program->elf;
    ElfFile elf;
    OriginRuns origins = {0};
    Error *error = elf_open(path, &elf);
    bool is_copy = !error && elf_section(&elf, ORIGINS_SECTION) &&
                   is_the_program(&run->recording->modules.items[module], &elf) &&
                   read_origins(&elf, hash_bytes(original->data, original->size), &origins);
    if (is_copy)
        place_frames(run, module, &elf, &origins);
    VEC_FREE(&origins);
    error_destroy(error);
    elf_deinit(&elf);
    return is_copy;
}

static void find_addresses(Observing *run)
{
    for (uint32_t i = 0; i < run->recording->modules.count; i++) {
        const RecordedModule *module = &run->recording->modules.items[i];
        if (is_the_program(module, &run->program->elf)) {
            place_frames(run, i, &run->program->elf, NULL);
        } else if (module->kind == CODE_FILE) {
            bool is_placed = place_if_copy(run, i, module->path);
            for (size_t k = 0; !is_placed && run->copies && k < run->copies->count; k++)
                is_placed = place_if_copy(run, i, run->copies->items[k]);
        }
    }
}

// As in "cycles:ppp" or "cpu_core/cycles/p".
static bool is_precise(const RecordedEvent *event)
{
    const char *slash = strrchr(event->name, '/');
    const char *colon = strrchr(event->name, ':');
    const char *modifiers = colon ? colon : slash;
    return !event->is_time && modifiers && strpbrk(modifiers, "pP");
}

// Misses and the like say little about what runs, and are used only if there is nothing else.
static void choose_events(Observing *run)
{
    const Recording *recording = run->recording;
    bool has_good = false;
    for (size_t i = 0; i < recording->events.count; i++) {
        const RecordedEvent *event = &recording->events.items[i];
        run->uses_event[i] = event->is_time || strstr(event->name, "instructions") ||
                             (strstr(event->name, "cycles") && !strstr(event->name, "stalled"));
        has_good |= run->uses_event[i];
        run->observed->are_precise |= run->uses_event[i] && is_precise(event);
    }
    for (size_t i = 0; !has_good && i < recording->events.count; i++)
        run->uses_event[i] = true;
}

static double cost_of(const Recording *recording, const Sample *sample)
{
    bool is_time = recording->events.items[sample->event].is_time;
    return (double)sample->weight * (is_time ? COST_PER_NANOSECOND : COST_PER_EVENT);
}

static void add_stack(Observing *run, const StackNode *node, uint64_t samples)
{
    const Recording *recording = run->recording;
    const StackFrame *frame = &recording->frames.items[node->frame];
    uint64_t address = run->addresses[node->frame];
    if (address && samples && !frame->is_return)
        VEC_PUSH(&run->observed->records, {address, 0, samples});
    uint32_t caller = node->caller == NONE ? NONE : recording->stacks.items[node->caller].frame;
    if (caller == NONE || !run->addresses[caller] || !recording->frames.items[caller].is_return)
        return;
    const Function *callee = program_function_at(run->program, address - frame->is_return);
    VEC_PUSH(&run->observed->calls,
             {run->addresses[caller], callee ? callee->address : 0, samples});
}

static void observe_samples(Observing *run)
{
    const Recording *recording = run->recording;
    uint64_t *samples = xcalloc(recording->stacks.count + 1, sizeof *samples);
    VEC_EACH (sample, &recording->samples) {
        if (!run->uses_event[sample->event] || sample->state != STATE_RUNNING)
            continue;
        samples[sample->stack] += sample->count;
        if (run->addresses[recording->stacks.items[sample->stack].frame]) {
            run->samples += sample->count;
            run->cost += cost_of(recording, sample);
        }
    }
    for (size_t i = 0; i < recording->stacks.count; i++)
        add_stack(run, &recording->stacks.items[i], samples[i]);
    run->observed->are_samples = true;
    free(samples);
}

// Returns whether any of the branches touches the program.
static bool add_branches(Observing *run, const BranchRun *seen)
{
    const Branch *branches = &run->recording->branches.items[seen->first];
    size_t before = run->observed->records.count;
    for (uint32_t i = 0; i < seen->count; i++) {
        uint64_t from = run->addresses[branches[i].from];
        uint64_t to = run->addresses[branches[i].to];
        uint64_t next = i > 0 ? run->addresses[branches[i - 1].from] : 0;
        if (from || to)
            VEC_PUSH(&run->observed->records, {from, to, 1});
        if (to && next)
            VEC_PUSH(&run->observed->stretches, {to, next, 1});
    }
    return run->observed->records.count > before;
}

// Returns how many branches the samples in the program hold.
static double observe_branches(Observing *run)
{
    double branches = 0;
    size_t limit = BRANCH_BATCH;
    VEC_EACH (seen, &run->recording->branch_runs) {
        const Sample *sample = &run->recording->samples.items[seen->sample];
        if (!add_branches(run, seen))
            continue;
        branches += seen->count;
        run->samples++;
        run->cost += cost_of(run->recording, sample);
        if (run->observed->records.count > limit) {
            observation_list_sum(&run->observed->records);
            observation_list_sum(&run->observed->stretches);
            limit = 2 * run->observed->records.count + BRANCH_BATCH;
        }
    }
    return branches;
}

static Error *explain_absence(const char *path, const Recording *recording, const ElfFile *elf)
{
    VEC_EACH (module, &recording->modules)
        if (has_its_name(module, elf) && !is_the_program(module, elf))
            return error_new("%s: is of another build of %s; record this one, or make a profile of "
                             "the old one with 'hone profile merge --binary' and add --match-stale",
                             path, elf->path);
    return error_new("%s: has no samples in %s; 'hone report --by module' shows where they are",
                     path, elf->path);
}

static Error *observe(const char *path, Observing *run, double *weight)
{
    find_addresses(run);
    choose_events(run);
    double branches = observe_branches(run);
    if (run->samples)
        *weight = fmax(run->cost / (branches * COST_PER_BRANCH), 1);
    else
        observe_samples(run);
    if (!run->samples)
        return explain_absence(path, run->recording, &run->program->elf);
    run->observed->sample_cost = run->cost / (double)run->samples;
    return NULL;
}

Error *observe_recording(const char *path, const Program *program, const StringVec *copies,
                         Observations *observed, double *weight, ProfileMatch *match)
{
    *observed = (Observations){0};
    Recording recording;
    Error *error = recording_open(path, &recording);
    Observing run = {&recording,
                     program,
                     xcalloc(recording.frames.count + 1, sizeof(uint64_t)),
                     xcalloc(recording.events.count + 1, sizeof(bool)),
                     .observed = observed,
                     .copies = copies};
    if (!error)
        error = observe(path, &run, weight);
    match->samples += run.samples;
    if (recording.warnings.count && !*match->warning)
        snprintf(match->warning, sizeof match->warning, "%s", recording.warnings.items[0]);
    free(run.addresses);
    free(run.uses_event);
    recording_deinit(&recording);
    return error;
}
