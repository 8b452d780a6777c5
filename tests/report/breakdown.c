// Random recursive stacks, summed by the tree and by looking at each sample in turn.
#include "report/breakdown.h"

#include "base/random.h"
#include "property.h"

enum {
    NAME_COUNT = 6,
    MAX_DEPTH = 12,
    SAMPLE_COUNT = 200,
    CASE_COUNT = 50,
};

typedef struct {
    uint32_t names[MAX_DEPTH];  // from the root; a name's number is also its routine's and item's
    uint32_t depth;
    uint64_t weight;
} Stack;

typedef struct {
    Stack stacks[SAMPLE_COUNT];
    Recording recording;
    Selection selection;
    Places places;
} Case;

static void case_init(Case *test, uint64_t seed)
{
    Random random = {seed};
    *test = (Case){0};
    Recording *recording = &test->recording;
    uint32_t module = recording_module(recording, CODE_NAMES, "[names]");
    uint32_t process = recording_add_process(recording, 1, "process");
    recording_add_event(recording, "cycles", false);
    for (int name = 0; name < NAME_COUNT; name++)
        recording_named_frame(recording, module, (char[]){(char)('a' + name), 0});
    for (Stack *stack = test->stacks; stack < test->stacks + SAMPLE_COUNT; stack++) {
        stack->depth = 1 + (uint32_t)random_below(&random, 1 + random_below(&random, MAX_DEPTH));
        stack->weight = 1 + random_below(&random, 1000);
        Sample sample = {.weight = stack->weight, .stack = NONE, .count = 1};
        sample.thread = recording_thread(recording, process, random_below(&random, 3), "thread");
        for (uint32_t i = 0; i < stack->depth; i++) {
            stack->names[i] = (uint32_t)random_below(&random, NAME_COUNT);
            sample.stack = recording_stack(recording, sample.stack, stack->names[i]);
        }
        VEC_PUSH(&recording->samples, sample);
    }
    recording_finish(recording);
    assert_null(selection_make(recording, &(SampleFilter){0}, &test->selection));
    places_find(recording, DETAIL_INLINES, &test->places);
}

static void case_deinit(Case *test)
{
    places_deinit(&test->places);
    selection_deinit(&test->selection);
    recording_deinit(&test->recording);
}

// The weight of the stacks in which `callee` is called by `caller`, or by anything for NONE.
static uint64_t weight_with(const Case *test, uint32_t caller, uint32_t callee)
{
    uint64_t weight = 0;
    for (const Stack *stack = test->stacks; stack < test->stacks + SAMPLE_COUNT; stack++) {
        bool has_it = false;
        for (uint32_t i = 0; i < stack->depth; i++)
            has_it |= stack->names[i] == callee &&
                      (caller == NONE || (i > 0 && stack->names[i - 1] == caller));
        weight += has_it ? stack->weight : 0;
    }
    return weight;
}

static void totals_count_each_sample_once(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < CASE_COUNT; seed++) {
        Case test;
        Breakdown breakdown;
        case_init(&test, seed);
        breakdown_make(&test.selection, &test.places, BY_FUNCTION, NULL, NULL, &breakdown);
        for (uint32_t name = 0; name < NAME_COUNT; name++) {
            bool is_chosen[NAME_COUNT] = {0};
            is_chosen[name] = true;
            ItemCost *callers = breakdown_callers(&breakdown, is_chosen);
            ItemCost *callees = breakdown_callees(&breakdown, is_chosen);
            assert_int_equal(breakdown.costs[name].total.weight, weight_with(&test, NONE, name));
            for (uint32_t other = 0; other < NAME_COUNT; other++) {
                assert_int_equal(callers[other].total.weight, weight_with(&test, other, name));
                assert_int_equal(callees[other].total.weight, weight_with(&test, name, other));
            }
            free(callers);
            free(callees);
        }
        breakdown_deinit(&breakdown);
        case_deinit(&test);
    }
}

// Whether the stack, read outwards from its innermost frame of `focus`, passes the node's path.
static bool climbs_through(const Stack *stack, uint32_t focus, const CallTree *tree, uint32_t at)
{
    uint32_t depth = stack->depth;
    while (focus != NONE && depth && stack->names[depth - 1] != focus)
        depth--;
    for (; at != 0; at = tree->nodes.items[at].parent) {
        const CallNode *node = &tree->nodes.items[at];
        if (node->depth > depth || stack->names[depth - node->depth] != node->item)
            return false;
    }
    return true;
}

static void check_inverted(const Case *test, uint32_t focus)
{
    bool is_focus[NAME_COUNT] = {0};
    TreeShape shape = {focus == NONE ? NULL : is_focus, .above_focus = focus != NONE};
    is_focus[focus % NAME_COUNT] = true;
    Breakdown breakdown;
    CallTree inverted;
    breakdown_make(&test->selection, &test->places, BY_FUNCTION, NULL, &shape, &breakdown);
    call_tree_invert(&breakdown.tree, NAME_COUNT, (TreeLimit){0}, &inverted);
    uint64_t at_top = 0;
    for (uint32_t at = 0; (at = call_tree_next(&inverted, at, true)) != NONE;) {
        uint64_t weight = 0;
        for (const Stack *stack = test->stacks; stack < test->stacks + SAMPLE_COUNT; stack++)
            weight += climbs_through(stack, focus, &inverted, at) ? stack->weight : 0;
        assert_int_equal(inverted.nodes.items[at].total.weight, weight);
        at_top += inverted.nodes.items[at].depth == 1 ? weight : 0;
    }
    assert_int_equal(at_top,
                     focus == NONE ? test->selection.total.weight : weight_with(test, NONE, focus));
    call_tree_deinit(&inverted);
    breakdown_deinit(&breakdown);
}

static void bottom_up_follows_each_stack(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < CASE_COUNT; seed++) {
        Case test;
        case_init(&test, seed);
        check_inverted(&test, NONE);
        check_inverted(&test, seed % NAME_COUNT);
        case_deinit(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_count_each_sample_once),
        cmocka_unit_test(bottom_up_follows_each_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
