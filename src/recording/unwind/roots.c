#include "recording/unwind/roots.h"

enum {
    KEPT_SIGHTINGS = 1 << 13,
    INNER_BYTES = 1024,
    // Nanoseconds of rest after a look at memory, which keep its cost to a few hundredths.
    REST_PER_LOOK = 500000,
    REST_PER_FRAME = 5000,
};

static bool is_in_place(StackMemory *memory, uint64_t cfa, uint64_t return_address)
{
    uint64_t word = 0;
    return stack_memory_read(memory, cfa - WORD_BYTES, &word) && word == return_address;
}

// The number of steps, from the root, that lead to the callers of the last of them as before.
static size_t steps_in_place(const Roots *roots, Walk *walk)
{
    if (roots->trail_base.stack != NONE || roots->space_version != walk->space->version ||
        !roots->trail.count)
        return 0;
    size_t count = 1;
    for (; count < roots->trail.count; count++) {
        const Activation *old = &roots->trail.items[count].activation;
        if (!is_in_place(&walk->memory, old->cfa, old->return_address))
            break;
    }
    return count;
}

// The copy is out of the cache. A walk reads its inner end, and mostly the places of the last one.
static void prefetch_stack(const Roots *roots, Cursor copy)
{
    VEC_EACH (step, &roots->trail) {
        uint64_t at = step->activation.cfa - WORD_BYTES - copy.base;
        if (at < copy.size)
            __builtin_prefetch(copy.data + at);
    }
    prefetch_bytes(copy.data, MIN(copy.size, (size_t)INNER_BYTES));
}

WalkEnd roots_walk(Roots *roots, Unwinder *unwinder, Walk *walk)
{
    prefetch_stack(roots, walk->memory.window);
    size_t usable = steps_in_place(roots, walk);
    roots->shared = 0;
    WalkEnd end = WALK_GOES_ON;
    while ((end = unwind_step(unwinder, walk)) == WALK_GOES_ON) {
        uint64_t cfa = VEC_LAST(&walk->frames).cfa;
        while (usable > 1 && roots->trail.items[usable - 1].activation.cfa < cfa)
            usable--;
        const Activation *old = usable > 1 ? &roots->trail.items[usable - 1].activation : NULL;
        if (old && old->cfa == cfa &&
            old->return_address == VEC_LAST(&walk->frames).return_address) {
            roots->shared = usable - 1;
            return WALK_AT_ROOT;
        }
    }
    return end == WALK_AT_NULL ? WALK_AT_ROOT : end;
}

static bool walk_memory_to_root(Unwinder *unwinder, Walk *walk)
{
    const uint64_t *columns = walk->registers.columns;
    if (walk->is_return &&
        !is_in_place(&walk->memory, columns[DWARF_STACK], columns[DWARF_RETURN_ADDRESS]))
        return false;
    walk->frames.count--;
    WalkEnd end = unwind_step(unwinder, walk);
    while (end == WALK_GOES_ON) {
        uint32_t function = VEC_LAST(&walk->frames).function;
        end = unwind_step(unwinder, walk);
        if (!may_return_to(&unwinder->calls, &unwinder->binaries, function,
                           VEC_LAST(&walk->frames).frame))
            return false;
    }
    return end == WALK_AT_ROOT;
}

static bool look_at_memory(Roots *roots, Unwinder *unwinder, Walk *walk, uint64_t time)
{
    size_t count = walk->frames.count;
    walk->memory.pid = walk->tid;
    walk->memory.window = (Cursor){0};
    bool is_whole = walk_memory_to_root(unwinder, walk);
    roots->next_look = time + REST_PER_LOOK + (walk->frames.count - count) * REST_PER_FRAME;
    if (!is_whole)
        walk->frames.count = count;
    return is_whole;
}

static Callers callers_on_trail(const Roots *roots, size_t step)
{
    Callers callers = roots->trail_base;
    if (step)
        callers.stack = roots->trail.items[step - 1].stack;
    return callers;
}

static bool recall_callers(const Roots *roots, const Activation *wanted, Callers *callers)
{
    for (size_t i = roots->trail_base.is_cut ? 0 : roots->trail.count; i-- > 0;) {
        const Activation *old = &roots->trail.items[i].activation;
        if (old->cfa == wanted->cfa && old->function == wanted->function) {
            *callers = callers_on_trail(roots, i);
            return true;
        }
    }
    for (size_t i = roots->sightings.count; i-- > 0;) {
        const SeenActivation *old = &roots->sightings.items[i];
        if (old->cfa == wanted->cfa && old->function == wanted->function) {
            *callers = old->callers;
            return true;
        }
    }
    return false;
}

static Callers find_base(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time)
{
    Recording *recording = unwinder->binaries.recording;
    Callers callers = {.stack = NONE};
    if (end == WALK_AT_ROOT)
        return callers;
    if (end == WALK_OUT_OF_STACK) {
        const Activation *last = &VEC_LAST(&walk->frames);
        bool is_known = last->cfa && recall_callers(roots, last, &callers);
        bool wants_look = (!is_known || callers.is_guess) && time >= roots->next_look &&
                          !unwinder->binaries.is_past;
        if (wants_look && look_at_memory(roots, unwinder, walk, time))
            return (Callers){.stack = NONE, .is_guess = true};
        if (is_known)
            return callers;
    }
    return (Callers){.stack = recording_mark(recording, NONE, "[cut]"), .is_cut = true};
}

static void extend_trail(Roots *roots, Recording *recording, const Activation *activation)
{
    Callers callers = callers_on_trail(roots, roots->trail.count);
    if (!callers.is_cut)
        VEC_PUSH(&roots->sightings,
                 (SeenActivation){activation->cfa, activation->function, callers});
    if (roots->sightings.count == 2 * KEPT_SIGHTINGS) {
        roots->sightings.count = 0;
        VEC_APPEND(&roots->sightings, roots->sightings.items + KEPT_SIGHTINGS, KEPT_SIGHTINGS);
    }
    VEC_PUSH(&roots->trail, (TrailStep){*activation, recording_stack(recording, callers.stack,
                                                                     activation->frame)});
}

uint32_t roots_complete(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time)
{
    Recording *recording = unwinder->binaries.recording;
    Callers base = find_base(roots, unwinder, walk, end, time);
    recording->cut += base.is_cut;
    recording->joined += !base.is_cut && end != WALK_AT_ROOT;
    roots->trail_base = base;
    roots->trail.count = roots->shared;
    roots->space_version = walk->space->version;
    for (size_t i = walk->frames.count; i-- > 0;)
        extend_trail(roots, recording, &walk->frames.items[i]);
    return VEC_LAST(&roots->trail).stack;
}

void roots_deinit(Roots *roots)
{
    VEC_FREE(&roots->trail);
    VEC_FREE(&roots->sightings);
    *roots = (Roots){0};
}
