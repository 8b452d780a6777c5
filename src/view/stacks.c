#include "view/stacks.h"

enum {
    MOST_NODES = 400000,
    MOST_CELLS = 400000,
    MOST_SLICES = 100,
    FEWEST_SLICES = 10,
    SAMPLES_A_SLICE = 5,
};

typedef struct {
    const Selection *selection;
    uint64_t *totals;  // by the recording's stack, with all that it calls; never 0 if it is in use
    U64Vec ranked;     // those that are not 0, in ascending order
    uint32_t *node_of_stack;
    Map children;
    PageStacks result;
} Cutting;

static void add_up(Cutting *cutting)
{
    const Recording *recording = cutting->selection->recording;
    VEC_EACH (stack, &cutting->selection->stacks)
        cutting->totals[stack->stack] += MAX(stack->cost.weight, 1);
    for (size_t i = recording->stacks.count; i-- > 0;) {
        uint32_t caller = recording->stacks.items[i].caller;
        if (caller != NONE)
            cutting->totals[caller] =
                MAX(cutting->totals[caller] + cutting->totals[i], cutting->totals[i]);
        if (cutting->totals[i])
            VEC_PUSH(&cutting->ranked, cutting->totals[i]);
    }
    VEC_SORT(&cutting->ranked, compare_by_key);
}

static uint32_t add_node(Cutting *cutting, uint32_t caller, uint32_t frame)
{
    VEC_PUSH(&cutting->result.nodes, {caller, frame});
    return (uint32_t)cutting->result.nodes.count - 1;
}

static uint32_t find_node(Cutting *cutting, uint32_t caller, uint32_t frame)
{
    uint64_t *number = map_at(&cutting->children, (uint64_t)caller << 32 | frame);
    if (!*number)
        *number = add_node(cutting, caller, frame) + 1;
    return (uint32_t)(*number - 1);
}

// Keeps at most the `count` heaviest nodes. Any other stack becomes its kept part, a cut, and its
// innermost frame, so self costs stay exact.
static void keep_heaviest(Cutting *cutting, size_t count)
{
    const Recording *recording = cutting->selection->recording;
    const U64Vec *ranked = &cutting->ranked;
    uint64_t too_light = count < ranked->count ? ranked->items[ranked->count - count - 1] : 0;
    uint32_t *kept = xcalloc(recording->stacks.count + 1, sizeof *kept);
    cutting->result.nodes.count = 0;
    cutting->result.cut = (Cost){0};
    for (size_t i = 0; i < recording->stacks.count; i++) {
        StackNode node = recording->stacks.items[i];
        uint32_t above = node.caller == NONE ? NONE : kept[node.caller];
        kept[i] = cutting->totals[i] > too_light ? add_node(cutting, above, node.frame) : above;
    }
    VEC_EACH (used, &cutting->selection->stacks) {
        StackNode node = recording->stacks.items[used->stack];
        uint32_t found = kept[used->stack];
        bool is_kept = cutting->totals[used->stack] > too_light;
        if (!is_kept && node.caller != NONE && cutting->totals[node.caller] <= too_light) {
            found = find_node(cutting, found, CUT_FRAME);
            cost_add(&cutting->result.cut, used->cost);
        }
        cutting->node_of_stack[used->stack] =
            is_kept ? found : find_node(cutting, found, node.frame);
    }
    map_deinit(&cutting->children);
    free(kept);
}

// False if there would be more than `most`.
static bool sum_cells(Cutting *cutting, size_t most)
{
    const Selection *selection = cutting->selection;
    PageStacks *result = &cutting->result;
    double duration = (double)(selection->last_time - selection->first_time) + 1;
    Map numbers = {0};
    result->cells.count = 0;
    VEC_EACH (sample, &selection->recording->samples) {
        if (!selection_has(selection, sample))
            continue;
        double share = MIN(1, (double)(sample->time - selection->first_time) / duration);
        StackCell cell = {
            .stack = cutting->node_of_stack[sample->stack],
            .thread = sample->thread,
            .state = sample->state,
            .slice = MIN((uint32_t)(share * result->slice_count), result->slice_count - 1)};
        uint64_t row = (uint64_t)cell.stack * selection->recording->threads.count + cell.thread;
        uint32_t number =
            VEC_INTERN(&result->cells, &numbers,
                       (row * MOST_SLICES + cell.slice) * STATE_COUNT + cell.state, cell);
        cost_add(&result->cells.items[number].cost, cost_of_sample(sample));
        if (result->cells.count > most)
            break;
    }
    map_deinit(&numbers);
    return result->cells.count <= most;
}

// Gives up slices of time first, and then callers.
static void coarsen(Cutting *cutting)
{
    const Selection *selection = cutting->selection;
    uint32_t *slices = &cutting->result.slice_count;
    *slices = (uint32_t)MIN(MOST_SLICES, selection->total.samples / SAMPLES_A_SLICE + 1);
    if (selection->first_time == selection->last_time)
        *slices = 1;
    for (size_t count = MOST_NODES; count; count /= 4) {
        keep_heaviest(cutting, count);
        if (cutting->result.nodes.count > MOST_NODES)
            continue;
        if (sum_cells(cutting, MOST_CELLS))
            return;
        if (*slices <= FEWEST_SLICES)
            continue;
        *slices = FEWEST_SLICES;
        if (sum_cells(cutting, MOST_CELLS))
            return;
    }
    keep_heaviest(cutting, 0);
    sum_cells(cutting, SIZE_MAX);
}

static void put_in_preorder(PageStacks *stacks)
{
    size_t count = stacks->nodes.count;
    uint32_t *sizes = xcalloc(count + 1, sizeof *sizes);
    for (size_t i = count; i-- > 0;) {
        sizes[i]++;
        if (stacks->nodes.items[i].caller != NONE)
            sizes[stacks->nodes.items[i].caller] += sizes[i];
    }
    uint32_t *numbers = xcalloc(count + 1, sizeof *numbers);
    uint32_t *next_child = xcalloc(count + 1, sizeof *next_child);
    StackNode *ordered = xcalloc(count + 1, sizeof *ordered);
    for (size_t i = 0; i < count; i++) {
        StackNode node = stacks->nodes.items[i];
        uint32_t *next = &next_child[node.caller == NONE ? count : node.caller];
        numbers[i] = *next;
        *next += sizes[i];
        next_child[i] = numbers[i] + 1;
        ordered[numbers[i]] =
            (StackNode){node.caller == NONE ? NONE : numbers[node.caller], node.frame};
    }
    stacks->nodes.count = 0;
    VEC_APPEND(&stacks->nodes, ordered, count);
    VEC_EACH (cell, &stacks->cells) {
        cell->stack = numbers[cell->stack];
        cell->key = (uint64_t)cell->stack << 32 | (uint32_t)(cell - stacks->cells.items);
    }
    VEC_SORT(&stacks->cells, compare_by_key);
    free(sizes);
    free(numbers);
    free(next_child);
    free(ordered);
}

PageStacks page_stacks_of(const Selection *selection)
{
    size_t count = selection->recording->stacks.count + 1;
    Cutting cutting = {selection, .totals = xcalloc(count, sizeof(uint64_t)),
                       .node_of_stack = xcalloc(count, sizeof(uint32_t))};
    add_up(&cutting);
    coarsen(&cutting);
    put_in_preorder(&cutting.result);
    free(cutting.totals);
    free(cutting.node_of_stack);
    VEC_FREE(&cutting.ranked);
    return cutting.result;
}

void page_stacks_deinit(PageStacks *stacks)
{
    VEC_FREE(&stacks->nodes);
    VEC_FREE(&stacks->cells);
}
