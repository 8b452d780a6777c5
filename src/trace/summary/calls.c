#include "trace/summary/calls.h"

#include "base/map.h"

// In place of a node, where the tree had no room.
#define BEYOND_TREE (NONE - 1)

typedef struct {
    uint64_t inner_ns;        // in the calls that it made
    uint64_t shown_inner_ns;  // in those that the tree shows, at any depth
    bool is_indirect;         // below that node; never if it is its own
    uint32_t node;            // its own if it is shown, else that of what it is within
} Level;

typedef struct {
    const TraceFilter *filter;
    CallSummary *summary;
    bool with_tree;
    Map children;      // nodes, by parent and name
    uint32_t *active;  // by name: how many of its calls are open
    VEC(Level) levels;
} Summing;

static uint32_t child_node(Summing *summing, uint32_t parent, uint32_t name)
{
    CallSummary *summary = summing->summary;
    uint64_t key = (uint64_t)parent << 32 | name;
    const uint64_t *found = map_find(&summing->children, key);
    if (found)
        return (uint32_t)*found;
    if (summary->tree.count == MAX_TRACE_TREE_NODES)
        return BEYOND_TREE;
    VEC_PUSH(&summary->tree, {.parent = parent, .name = name});
    return (uint32_t)(*map_at(&summing->children, key) = summary->tree.count - 1);
}

static void begin_call(Summing *summing, const TraceEvent *event)
{
    bool is_shown = summing->with_tree && wants_name(summing->filter, event->name) &&
                    event->time <= summing->filter->to;
    Level level = {.node = VEC_LAST(&summing->levels).node,
                   .is_indirect = VEC_LAST(&summing->levels).is_indirect || event->is_indirect};
    if (is_shown && level.is_indirect)
        level.node = child_node(summing, level.node, NONE);
    if (is_shown)
        level = (Level){.node = child_node(summing, level.node, event->name)};
    VEC_PUSH(&summing->levels, level);
}

static void add_to_tree(CallSummary *summary, const Level *level, uint64_t total)
{
    if (level->node == BEYOND_TREE) {
        summary->beyond_tree++;
        return;
    }
    TraceTreeNode *node = &summary->tree.items[level->node];
    node->count++;
    node->total_ns += total;
    node->self_ns += total - level->shown_inner_ns;
    TraceTreeNode *parent =
        node->parent < summary->tree.count ? &summary->tree.items[node->parent] : NULL;
    if (parent && parent->name == NONE) {
        parent->count++;
        parent->total_ns += total;
    }
}

static void end_span(Summing *summing, const TraceEvent *event)
{
    uint64_t total = span_within(summing->filter, event);
    bool is_wanted = wants_span(summing->filter, event);
    bool is_outermost = --summing->active[event->name] == 0;
    Level level = {.inner_ns = total};
    if (!event->is_interval) {
        level = VEC_POP(&summing->levels);
        VEC_LAST(&summing->levels).inner_ns += total;
        VEC_LAST(&summing->levels).shown_inner_ns += is_wanted ? total : level.shown_inner_ns;
    }
    if (!is_wanted)
        return;
    CallCosts *costs = &summing->summary->by_name.items[event->name];
    costs->recorded++;
    costs->total_ns += is_outermost || event->is_interval ? total : 0;
    costs->self_ns += total - level.inner_ns;
    if (event->kind == EVENT_END && event->ending != ENDED_UNSEEN && !event->began_unseen)
        histogram_add(&costs->durations, event->duration);
    if (summing->with_tree && !event->is_interval)
        add_to_tree(summing->summary, &level, total);
}

static bool add_event(void *context, const TraceEvent *event)
{
    Summing *summing = context;
    if (event->kind != EVENT_END) {
        summing->active[event->name]++;
        if (!event->is_interval)
            begin_call(summing, event);
    }
    if (event->kind != EVENT_BEGIN)
        end_span(summing, event);
    return true;
}

Error *summarize_trace_calls(const Trace *trace, const TraceFilter *filter, bool with_tree,
                             CallSummary *summary)
{
    *summary = (CallSummary){0};
    VEC_ZEROED(&summary->by_name, trace->names.count);
    for (uint32_t i = 0; i < trace->names.count && wants_omitted(filter); i++)
        if (wants_name(filter, i))
            summary->by_name.items[i].omitted = name_omitted(&trace->names.items[i]);
    Summing summing = {filter, summary, with_tree,
                       .active = xcalloc(trace->names.count + 1, sizeof(uint32_t))};
    VEC_PUSH(&summing.levels, {.node = NONE});
    Error *error = NULL;
    for (uint32_t i = 0; i < trace->threads.count && !error; i++)
        if (wants_thread(filter, i))
            error = trace_read(trace, i, add_event, &summing);
    map_deinit(&summing.children);
    free(summing.active);
    VEC_FREE(&summing.levels);
    return error;
}

void call_summary_deinit(CallSummary *summary)
{
    VEC_EACH (costs, &summary->by_name)
        histogram_deinit(&costs->durations);
    VEC_FREE(&summary->by_name);
    VEC_FREE(&summary->tree);
}
