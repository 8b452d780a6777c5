#include "sample/roots.h"

enum {
    MAX_CALLERS = 1 << 19,
    // Nanoseconds of rest after a look at memory, which keep its cost near a hundredth.
    REST_PER_LOOK = 500000,
    REST_PER_FRAME = 5000,
};

#define GUESS_FLAG ((uint64_t)1 << 32)

typedef struct {
    uint32_t stack;
    bool is_guess, is_cut;
} Base;

// The return address that led the walk to its last frame must still be in place.
static bool is_still_there(Walk *walk)
{
    const uint64_t *columns = walk->registers.columns;
    uint64_t word = 0;
    return !walk->is_return ||
           (stack_memory_read(&walk->memory, columns[DWARF_STACK] - WORD_BYTES, &word) &&
            word == columns[DWARF_RETURN_ADDRESS]);
}

static bool go_on_in_memory(Roots *roots, Unwinder *unwinder, Walk *walk, uint64_t time)
{
    size_t count = walk->frames.count;
    walk->memory.pid = walk->pid;
    walk->memory.window = (Cursor){0};
    bool is_whole = false;
    if (is_still_there(walk)) {
        Activation last = VEC_POP(&walk->frames);
        is_whole = unwind(unwinder, walk) == WALK_AT_ROOT;
        walk->frames.items[count - 1] = last;
    }
    roots->next_look = time + REST_PER_LOOK + (walk->frames.count - count) * REST_PER_FRAME;
    if (!is_whole)
        walk->frames.count = count;
    return is_whole;
}

static Base find_base(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time)
{
    Recording *recording = unwinder->binaries.recording;
    if (end == WALK_AT_ROOT)
        return (Base){.stack = NONE};
    if (end == WALK_OUT_OF_STACK) {
        const uint64_t *known = map_find(&roots->callers, VEC_LAST(&walk->frames).identity);
        bool wants_look = (!known || *known & GUESS_FLAG) && time >= roots->next_look;
        if (wants_look && go_on_in_memory(roots, unwinder, walk, time))
            return (Base){.stack = NONE, .is_guess = true};
        if (known)
            return (Base){.stack = (uint32_t)*known, .is_guess = *known & GUESS_FLAG};
    }
    uint32_t marks = recording_module(recording, CODE_NAMES, "[cut]");
    uint32_t mark = recording_named_frame(recording, marks, "[cut]");
    return (Base){.stack = recording_stack(recording, NONE, mark), .is_cut = true};
}

// Most of a stack is as it was in the last sample, and needs no look-up.
static size_t steps_in_common(const Roots *roots, const Walk *walk, Base base)
{
    if (base.stack != roots->trail_base || base.is_guess != roots->trail_is_guess)
        return 0;
    size_t same = 0;
    for (; same < MIN(roots->trail.count, walk->frames.count); same++) {
        const Activation *old = &roots->trail.items[same].activation;
        const Activation *new = &walk->frames.items[walk->frames.count - 1 - same];
        if (old->frame != new->frame || old->identity != new->identity)
            break;
    }
    return same;
}

uint32_t roots_complete(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time)
{
    Recording *recording = unwinder->binaries.recording;
    Base base = find_base(roots, unwinder, walk, end, time);
    recording->cut += base.is_cut;
    recording->joined += !base.is_cut && end != WALK_AT_ROOT;
    roots->trail.count = steps_in_common(roots, walk, base);
    roots->trail_base = base.stack;
    roots->trail_is_guess = base.is_guess;
    if (roots->callers.count > MAX_CALLERS) {
        map_deinit(&roots->callers);
        roots->trail.count = 0;
    }
    uint32_t stack = roots->trail.count ? VEC_LAST(&roots->trail).stack : base.stack;
    for (size_t i = walk->frames.count - roots->trail.count; i-- > 0;) {
        Activation activation = walk->frames.items[i];
        if (activation.identity && !base.is_cut)
            *map_at(&roots->callers, activation.identity) =
                stack | (base.is_guess ? GUESS_FLAG : 0);
        stack = recording_stack(recording, stack, activation.frame);
        VEC_PUSH(&roots->trail, (TrailStep){activation, stack});
    }
    return stack;
}

void roots_deinit(Roots *roots)
{
    VEC_FREE(&roots->trail);
    map_deinit(&roots->callers);
    *roots = (Roots){0};
}
