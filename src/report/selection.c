#include "report/selection.h"

#include "report/idle.h"

#include <math.h>

double cost_share(Cost part, Cost whole)
{
    if (whole.weight)
        return (double)part.weight / (double)whole.weight;
    return whole.samples ? (double)part.samples / (double)whole.samples : 0;
}

// Wilson's interval, which does not shrink to nothing at 0% and 100%.
double cost_margin(Cost part, Cost whole)
{
    const double z = 1.96;
    double n = (double)MAX(whole.samples, 1);
    double p = MIN(cost_share(part, whole), 1);
    return z * sqrt(p * (1 - p) * n + z * z / 4) / (n + z * z);
}

// Nearly every wait ends in a moment of being ready, which is not worth a word.
char *cost_waits_text(Cost cost)
{
    Buffer text = {0};
    for (RunState state = STATE_READY; state < STATE_COUNT; state++)
        if (cost.states >> state & 1 && (state != STATE_READY || cost.states == 1 << state))
            buffer_format(&text, "%s%s", text.count ? ", " : "", state_names[state]);
    return text.count ? buffer_text(&text) : NULL;
}

bool selection_has(const Selection *selection, const Sample *sample)
{
    const Recording *recording = selection->recording;
    const SampleFilter *filter = &selection->filter;
    uint64_t time = sample->time - recording->start_time;
    if (sample->event != selection->event || time < filter->from ||
        (filter->to && time >= filter->to))
        return false;
    if ((filter->states && !(filter->states >> sample->state & 1)) ||
        (selection->idle_threads && sample->state != STATE_RUNNING &&
         selection->idle_stacks.items[sample->thread] == sample->stack))
        return false;
    const RecordedThread *thread = &recording->threads.items[sample->thread];
    return (!filter->has_tid || thread->tid == filter->tid) &&
           (!filter->has_pid || recording->processes.items[thread->process].pid == filter->pid);
}

static Error *no_such_event(const Recording *recording, const char *name)
{
    Buffer names = {0};
    VEC_EACH (event, &recording->events)
        buffer_format(&names, "%s%s", names.count ? ", " : "", event->name);
    Error *error = error_new("has no event '%s', only %s", name, buffer_text(&names));
    VEC_FREE(&names);
    return error;
}

// "cycles" also names "cycles:u".
static Error *find_event(Selection *selection)
{
    const Recording *recording = selection->recording;
    const char *name = selection->filter.event;
    selection->event = NONE;
    for (size_t i = 0; !name && i < recording->samples.count && selection->event; i++)
        selection->event = MIN(selection->event, recording->samples.items[i].event);
    for (uint32_t i = (uint32_t)recording->events.count; name && i-- > 0;) {
        const char *known = recording->events.items[i].name;
        if (starts_with(known, name) && strchr(":/", known[strlen(name)]))
            selection->event = i;
        if (strcmp(known, name) == 0)
            break;
    }
    return selection->event == NONE ? no_such_event(recording, name) : NULL;
}

typedef struct {
    Selection *selection;
    uint32_t *first_of_stack;  // from 1; most stacks are seen in one thread only
    Map others;
} Summing;

static Cost *cost_of(Summing *summing, const Sample *sample)
{
    __auto_type stacks = &summing->selection->stacks;
    uint32_t *first = &summing->first_of_stack[sample->stack];
    if (*first && stacks->items[*first - 1].thread == sample->thread &&
        stacks->items[*first - 1].state == sample->state)
        return &stacks->items[*first - 1].cost;
    if (*first) {
        uint64_t *other =
            map_at(&summing->others,
                   ((uint64_t)sample->thread * STATE_COUNT + sample->state) << 32 | sample->stack);
        if (*other)
            return &stacks->items[*other - 1].cost;
        *other = stacks->count + 1;
    } else {
        *first = (uint32_t)stacks->count + 1;
    }
    VEC_PUSH(stacks,
             (StackCost){.thread = sample->thread, .stack = sample->stack, .state = sample->state});
    return &VEC_LAST(stacks).cost;
}

static void sum_samples(Selection *selection)
{
    const Recording *recording = selection->recording;
    VEC_RESERVE(&selection->stacks, 1);
    Summing summing = {selection, xcalloc(recording->stacks.count + 1, sizeof(uint32_t)), {0}};
    VEC_EACH (sample, &recording->samples) {
        if (!selection_has(selection, sample))
            continue;
        if (!selection->stacks.count)
            selection->first_time = sample->time;
        selection->last_time = sample->time;
        Cost cost = cost_of_sample(sample);
        cost_add(&selection->by_state[sample->state], cost);
        cost_add(cost_of(&summing, sample), cost);
        cost_add(&selection->total, cost);
    }
    free(summing.first_of_stack);
    map_deinit(&summing.others);
}

static void order_by_thread(Selection *selection)
{
    size_t thread_count = selection->recording->threads.count;
    size_t *next = xcalloc(thread_count + 1, sizeof *next);
    VEC_EACH (stack, &selection->stacks)
        next[stack->thread + 1]++;
    for (size_t i = 1; i < thread_count; i++)
        next[i] += next[i - 1];
    StackCost *ordered = xcalloc(selection->stacks.count + 1, sizeof *ordered);
    VEC_EACH (stack, &selection->stacks)
        ordered[next[stack->thread]++] = *stack;
    free(selection->stacks.items);
    selection->stacks.items = ordered;
    selection->stacks.capacity = selection->stacks.count;
    free(next);
}

static Error *nothing_left(const Selection *selection)
{
    const Recording *recording = selection->recording;
    const SampleFilter *filter = &selection->filter;
    if (filter->from || filter->to)
        return error_new("has no such samples in that time; its last is at %.3f s",
                         (double)(VEC_LAST(&recording->samples).time - recording->start_time) /
                             1e9);
    if (filter->states)
        return error_new("has no such samples in that state; --by state lists those that it has");
    if (filter->has_pid || filter->has_tid)
        return error_new("has no samples of that process or thread; --by thread lists them");
    return error_new("has no samples of %s", selection_event(selection)->name);
}

Error *selection_make(const Recording *recording, const SampleFilter *filter, Selection *selection)
{
    *selection = (Selection){.recording = recording, .filter = *filter};
    if (!recording->samples.count)
        return error_new("has no samples; record a longer run, or sample more often with -F");
    if ((filter->from || filter->to) && !VEC_LAST(&recording->samples).time)
        return error_new("its samples have no times, so --from and --to cannot choose among them");
    if (filter->states && !(filter->states >> STATE_RUNNING & 1) && !recording->is_wall)
        return error_new("has only samples of running threads; record it with --wall");
    TRY(find_event(selection));
    if (recording->is_wall && !filter->keeps_idle && !filter->has_tid)
        selection->idle_threads = find_idle_pools(recording, &selection->idle_stacks);
    sum_samples(selection);
    order_by_thread(selection);
    return selection->total.samples ? NULL : nothing_left(selection);
}

void selection_deinit(Selection *selection)
{
    VEC_FREE(&selection->stacks);
    VEC_FREE(&selection->idle_stacks);
}
