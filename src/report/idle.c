#include "report/idle.h"

enum {
    LEAST_POOL = 8,
    IDLE_PERCENT = 95,
};

static bool is_blocked(const Sample *sample)
{
    return sample->state > STATE_READY;
}

// Each thread's stack that has most of its time, if one has: a vote finds the only candidate.
static void find_candidates(const Recording *recording, uint32_t *stacks)
{
    int64_t *lead = xcalloc(recording->threads.count + 1, sizeof *lead);
    VEC_EACH (sample, &recording->samples) {
        uint32_t stack = is_blocked(sample) ? sample->stack : NONE;
        int64_t *own = &lead[sample->thread];
        *own += stack == stacks[sample->thread] ? (int64_t)sample->count : -(int64_t)sample->count;
        if (*own < 0) {
            *own = -*own;
            stacks[sample->thread] = stack;
        }
    }
    free(lead);
}

static void drop_busy_threads(const Recording *recording, uint32_t *stacks)
{
    int64_t *excess = xcalloc(recording->threads.count + 1, sizeof *excess);
    VEC_EACH (sample, &recording->samples) {
        bool is_idle = is_blocked(sample) && sample->stack == stacks[sample->thread];
        excess[sample->thread] += (int64_t)sample->count * (100 * is_idle - IDLE_PERCENT);
    }
    for (size_t i = 0; i < recording->threads.count; i++)
        stacks[i] = excess[i] > 0 ? stacks[i] : NONE;
    free(excess);
}

size_t find_idle_pools(const Recording *recording, U32Vec *stacks)
{
    VEC_EACH (thread, &recording->threads)
        VEC_PUSH(stacks, NONE);
    find_candidates(recording, stacks->items);
    drop_busy_threads(recording, stacks->items);
    Map sizes = {0};
    Map kept = {0};
    VEC_EACH (stack, stacks)
        ++*map_at(&sizes, *stack);
    size_t count = 0;
    VEC_EACH (stack, stacks) {
        if (*map_at(&sizes, *stack) < LEAST_POOL || !(*map_at(&kept, *stack))++)
            *stack = NONE;
        count += *stack != NONE;
    }
    map_deinit(&sizes);
    map_deinit(&kept);
    return count;
}
