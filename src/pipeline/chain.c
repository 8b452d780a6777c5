// The cycle with the highest ratio of latency to distance. Given the best ratio so far, weigh each
// dependency as latency - ratio * distance: a better cycle then has a positive weight, and a search
// for longest paths runs into it. When the search settles instead, there is none.
#include "pipeline/bounds.h"

typedef struct {
    int64_t length;
    const Dependency *by;  // the last of the longest path, or NULL
    uint32_t visitor;
} Reach;

static bool lengthen_paths(const Body *body, const CriticalChain *best, Reach *reach)
{
    bool changed = false;
    for (size_t i = 0; i < body->nodes.count; i++) {
        const BodyTask *node = &body->nodes.items[i];
        for (uint32_t k = 0; k < node->input_count; k++) {
            const Dependency *input = &body->inputs.items[node->first_input + k];
            int64_t length = reach[input->from].length +
                             (int64_t)input->latency * best->iterations -
                             (int64_t)input->distance * best->latency;
            if (length > reach[i].length) {
                reach[i] = (Reach){.length = length, .by = input};
                changed = true;
            }
        }
    }
    return changed;
}

// A node on a cycle of the paths, or NONE.
static uint32_t find_cycle(const Body *body, Reach *reach)
{
    for (size_t i = 0; i < body->nodes.count; i++)
        reach[i].visitor = NONE;
    for (uint32_t start = 0; start < body->nodes.count; start++) {
        uint32_t at = start;
        for (; reach[at].visitor == NONE && reach[at].by; at = reach[at].by->from)
            reach[at].visitor = start;
        if (reach[at].visitor == start)
            return at;
    }
    return NONE;
}

static uint32_t earliest_on_cycle(const Reach *reach, uint32_t node)
{
    uint32_t earliest = node;
    for (uint32_t at = reach[node].by->from; at != node; at = reach[at].by->from)
        earliest = MIN(earliest, at);
    return earliest;
}

// Stages of one instruction that follow each other make one link.
static void take_cycle(const Body *body, const Reach *reach, uint32_t first, CriticalChain *chain)
{
    chain->links.count = chain->latency = chain->iterations = 0;
    uint32_t at = first;
    do {
        const Dependency *by = reach[at].by;
        uint32_t step = body->nodes.items[by->from].step;
        if (!chain->links.count || step != VEC_LAST(&chain->links).step || by->distance)
            VEC_PUSH(&chain->links, (ChainLink){step, 0, by->through_memory});
        VEC_LAST(&chain->links).latency += by->latency;
        chain->latency += by->latency;
        chain->iterations += by->distance;
        at = by->from;
    } while (at != first);
    for (size_t low = 0, high = chain->links.count - 1; low < high; low++, high--) {
        ChainLink link = chain->links.items[low];
        chain->links.items[low] = chain->links.items[high];
        chain->links.items[high] = link;
    }
}

void find_critical_chain(const Body *body, CriticalChain *chain)
{
    *chain = (CriticalChain){.iterations = 1};
    Reach *reach = xcalloc(body->nodes.count, sizeof *reach);
    while (lengthen_paths(body, chain, reach)) {
        uint32_t node = find_cycle(body, reach);
        if (node != NONE) {
            take_cycle(body, reach, earliest_on_cycle(reach, node), chain);
            memset(reach, 0, body->nodes.count * sizeof *reach);
        }
    }
    free(reach);
}
