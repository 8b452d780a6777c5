// A merger changes the gain of every other merger that involves either chain. Working all of those
// out again is quadratic around a hub: a large switch, or a function that everything calls. So a
// chain with many links has them rated again only each time that it has doubled, and a rating
// that is out of date is checked when it reaches the top of the queue. A chain's growth mostly
// lowers the gains of its old links, so this seldom changes which merger comes next.
#include "base/heap.h"
#include "base/map.h"
#include "rewrite/passes/chains.h"

enum {
    ALWAYS_RATED = 24  // this many links of a chain, or edges of a link, are cheap to rate
};

// A rating that has fallen is still acted on if it is this near the best.
static const double NEAR_BEST = 0.9;

// Two chains with edges between them.
typedef struct {
    uint32_t a, b;
    ChainEdges edges;  // empty once the link is gone
    uint32_t queue_index;
    uint32_t rated_nodes, rated_edges;  // of both chains and of the link, when last rated
} Link;

typedef struct {
    U32Vec links;   // includes some that are gone
    uint64_t bulk;  // its nodes and edge ends: the work of merging it into another
    uint32_t rated_nodes;
} ChainLinks;

typedef struct {
    double gain;
    uint32_t link;
} Offer;

typedef struct {
    Chains *all;
    MergerRule *rule;
    const void *context;
    VEC(Link) links;
    Map link_by_chains;
    ChainLinks *of_chain;
    VEC(Offer) queue;  // a binary heap
} Greedy;

static bool is_better(Offer a, Offer b)
{
    return a.gain > b.gain || (a.gain == b.gain && a.link < b.link);
}

static void queue_put(Greedy *greedy, size_t at, Offer offer)
{
    greedy->queue.items[at] = offer;
    greedy->links.items[offer.link].queue_index = (uint32_t)at;
}

static void queue_settle(Greedy *greedy, size_t hole, Offer offer)
{
    HEAP_SETTLE(&greedy->queue, hole, offer, is_better, queue_put, greedy);
}

static void queue_remove(Greedy *greedy, Link *link)
{
    uint32_t at = link->queue_index;
    if (at == NONE)
        return;
    link->queue_index = NONE;
    Offer last = VEC_POP(&greedy->queue);
    if (at < greedy->queue.count)
        queue_settle(greedy, at, last);
}

static uint32_t nodes_of_link(const Greedy *greedy, const Link *link)
{
    return greedy->all->chains[link->a].node_count + greedy->all->chains[link->b].node_count;
}

static Merger rate(Greedy *greedy, uint32_t id)
{
    Link *link = &greedy->links.items[id];
    Merger merger = greedy->rule(greedy->all, link->a, link->b, link->edges, greedy->context);
    link->rated_nodes = nodes_of_link(greedy, link);
    link->rated_edges = link->edges.count;
    if (merger.gain <= 0) {
        queue_remove(greedy, link);
        return merger;
    }
    size_t at = link->queue_index == NONE ? greedy->queue.count++ : link->queue_index;
    queue_settle(greedy, at, (Offer){merger.gain, id});
    return merger;
}

static bool is_due(size_t work, uint64_t now, uint64_t when_rated)
{
    return work <= ALWAYS_RATED || now >= 2 * when_rated;
}

static void rate_if_due(Greedy *greedy, uint32_t id)
{
    const Link *link = &greedy->links.items[id];
    if (link->rated_nodes != nodes_of_link(greedy, link) &&
        is_due(link->edges.count, link->edges.count, link->rated_edges))
        rate(greedy, id);
}

// Holds the link's index plus one, or 0 if the two have none.
static uint64_t *link_slot(Greedy *greedy, uint32_t a, uint32_t b)
{
    return map_at(&greedy->link_by_chains, (uint64_t)MIN(a, b) << 32 | MAX(a, b));
}

static void add_edge(Greedy *greedy, uint32_t edge)
{
    uint32_t a = greedy->all->edges[edge].from;
    uint32_t b = greedy->all->edges[edge].to;
    uint64_t *slot = link_slot(greedy, a, b);
    if (*slot == 0) {
        VEC_PUSH(&greedy->of_chain[a].links, (uint32_t)greedy->links.count);
        VEC_PUSH(&greedy->of_chain[b].links, (uint32_t)greedy->links.count);
        VEC_PUSH(&greedy->links, (Link){.a = a, .b = b, .queue_index = NONE});
        *slot = greedy->links.count;
    }
    edge_list_append(greedy->all, &greedy->links.items[*slot - 1].edges,
                     (ChainEdges){edge, edge, 1});
    greedy->of_chain[a].bulk++;
    greedy->of_chain[b].bulk++;
}

static void drop_link(Greedy *greedy, Link *link)
{
    queue_remove(greedy, link);
    link->edges.count = 0;
}

// Makes a link of `gone` one of `kept`. Returns the link that now holds its edges.
static uint32_t hand_over(Greedy *greedy, uint32_t id, uint32_t gone, uint32_t kept)
{
    Link *link = &greedy->links.items[id];
    *(link->a == gone ? &link->a : &link->b) = kept;
    uint64_t *slot = link_slot(greedy, link->a, link->b);
    if (*slot == 0) {
        *slot = id + 1;
        VEC_PUSH(&greedy->of_chain[kept].links, id);
        return id;
    }
    Link *twin = &greedy->links.items[*slot - 1];
    edge_list_append(greedy->all, &twin->edges, link->edges);
    // A gain that was on offer must not vanish into a link that is not due to be rated.
    if (link->queue_index != NONE && twin->queue_index == NONE)
        twin->rated_edges = 0;
    drop_link(greedy, link);
    return (uint32_t)(*slot - 1);
}

static void rate_all_links(Greedy *greedy, uint32_t chain)
{
    ChainLinks *own = &greedy->of_chain[chain];
    size_t kept = 0;
    VEC_EACH (id, &own->links) {
        if (greedy->links.items[*id].edges.count == 0)
            continue;
        rate_if_due(greedy, *id);
        own->links.items[kept++] = *id;
    }
    own->links.count = kept;
    own->rated_nodes = greedy->all->chains[chain].node_count;
}

static void merge(Greedy *greedy, Link *link, const Merger *merger)
{
    bool a_survives = greedy->of_chain[link->a].bulk >= greedy->of_chain[link->b].bulk;
    uint32_t kept = a_survives ? link->a : link->b;
    uint32_t gone = a_survives ? link->b : link->a;
    chains_apply(greedy->all, merger, kept, link->edges);
    drop_link(greedy, link);

    ChainLinks *own = &greedy->of_chain[kept];
    own->bulk += greedy->of_chain[gone].bulk;
    VEC_EACH (id, &greedy->of_chain[gone].links)
        if (greedy->links.items[*id].edges.count)
            rate_if_due(greedy, hand_over(greedy, *id, gone, kept));
    VEC_FREE(&greedy->of_chain[gone].links);
    if (is_due(own->links.count, greedy->all->chains[kept].node_count, own->rated_nodes))
        rate_all_links(greedy, kept);
}

void chains_merge_greedily(Chains *all, size_t edge_count, MergerRule *rule, const void *context)
{
    Greedy greedy = {.all = all, .rule = rule, .context = context};
    greedy.of_chain = xcalloc(all->node_count, sizeof *greedy.of_chain);
    for (uint32_t edge = 0; edge < edge_count; edge++)
        if (all->edges[edge].count && all->edges[edge].from != all->edges[edge].to)
            add_edge(&greedy, edge);
    VEC_RESERVE(&greedy.queue, greedy.links.count);
    for (uint32_t id = 0; id < greedy.links.count; id++)
        rate(&greedy, id);

    while (greedy.queue.count) {
        uint32_t id = greedy.queue.items[0].link;
        Merger merger = rate(&greedy, id);
        if (merger.gain > 0 && merger.gain >= NEAR_BEST * greedy.queue.items[0].gain)
            merge(&greedy, &greedy.links.items[id], &merger);
    }

    for (size_t i = 0; i < all->node_count; i++)
        VEC_FREE(&greedy.of_chain[i].links);
    free(greedy.of_chain);
    VEC_FREE(&greedy.links);
    VEC_FREE(&greedy.queue);
    map_deinit(&greedy.link_by_chains);
}
