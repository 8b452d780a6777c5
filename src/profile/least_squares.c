// This is an electrical network. Each arc is a source of its estimate in parallel with a
// conductance of its variance, and the voltages that satisfy Kirchhoff's law give the corrections.
// Vertices are eliminated one at a time, the least connected first, by joining their neighbours
// pairwise. Control flow is nearly series-parallel, so that adds few links, and takes time in step
// with the graph.
#include "profile/least_squares.h"

#include "base/map.h"

enum {
    // A vertex that keeps more neighbours than this is left unbalanced, to bound the work.
    MAX_DEGREE = 32
};

typedef struct {
    uint32_t vertex, link;
} Neighbour;

typedef VEC(Neighbour) Neighbours;

typedef struct {
    uint32_t vertex, first_neighbour, degree;
    double conductance;  // to all its neighbours
} Elimination;

struct Fitter {
    uint32_t vertex_count, link_count;
    U32Vec arc_links;
    VEC(Elimination) order;
    Neighbours neighbours;  // of each vertex, when it was eliminated
    U32Vec mesh;            // the link between each pair of those
    VEC(double) conductances, surpluses, potentials;
};

typedef struct {
    Neighbours neighbours;  // eliminated ones too
    uint32_t degree;
    bool is_gone;
} Vertex;

typedef struct {
    Fitter *fitter;
    Vertex *vertices;
    Map links;  // from a pair of vertices to a link plus one
    U32Vec waiting;
} Planning;

static uint32_t link_between(Planning *plan, uint32_t a, uint32_t b)
{
    uint64_t *link = map_at(&plan->links, (uint64_t)MIN(a, b) << 32 | MAX(a, b));
    if (*link)
        return (uint32_t)*link - 1;
    uint32_t added = plan->fitter->link_count++;
    *link = added + 1;
    if (a != b) {
        VEC_PUSH(&plan->vertices[a].neighbours, {b, added});
        VEC_PUSH(&plan->vertices[b].neighbours, {a, added});
        plan->vertices[a].degree++;
        plan->vertices[b].degree++;
    }
    return added;
}

static void plan_elimination(Planning *plan, uint32_t index)
{
    Fitter *fitter = plan->fitter;
    Vertex *vertex = &plan->vertices[index];
    size_t first = fitter->neighbours.count;
    vertex->is_gone = true;
    VEC_PUSH(&fitter->order, {index, (uint32_t)first, .degree = vertex->degree});
    VEC_EACH (neighbour, &vertex->neighbours) {
        if (plan->vertices[neighbour->vertex].is_gone)
            continue;
        plan->vertices[neighbour->vertex].degree--;
        VEC_PUSH(&fitter->neighbours, *neighbour);
        VEC_PUSH(&plan->waiting, neighbour->vertex);
    }
    const Neighbour *all = fitter->neighbours.items;
    for (size_t i = first; i < fitter->neighbours.count; i++)
        for (size_t j = first; j < i; j++)
            VEC_PUSH(&fitter->mesh, link_between(plan, all[i].vertex, all[j].vertex));
}

Fitter *fitter_create(const NoisyArcs *arcs, uint32_t vertex_count)
{
    Fitter *fitter = xcalloc(1, sizeof *fitter);
    fitter->vertex_count = vertex_count;
    Planning plan = {fitter, .vertices = xcalloc(vertex_count, sizeof(Vertex))};
    VEC_EACH (arc, arcs)
        VEC_PUSH(&fitter->arc_links, link_between(&plan, arc->from, arc->to));
    for (uint32_t limit = 2; limit <= MAX_DEGREE; limit += (limit + 3) / 4) {
        for (uint32_t i = 0; i < vertex_count; i++)
            VEC_PUSH(&plan.waiting, i);
        while (plan.waiting.count) {
            uint32_t index = VEC_POP(&plan.waiting);
            const Vertex *vertex = &plan.vertices[index];
            if (index + 1 < vertex_count && !vertex->is_gone && vertex->degree <= limit)
                plan_elimination(&plan, index);
        }
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        VEC_FREE(&plan.vertices[i].neighbours);
    free(plan.vertices);
    map_deinit(&plan.links);
    VEC_FREE(&plan.waiting);
    return fitter;
}

static void eliminate(Fitter *fitter)
{
    double *conductances = fitter->conductances.items;
    double *surplus = fitter->surpluses.items;
    size_t mesh = 0;
    VEC_EACH (step, &fitter->order) {
        step->conductance = 0;
        for (uint32_t i = 0; i < step->degree; i++)
            step->conductance +=
                conductances[fitter->neighbours.items[step->first_neighbour + i].link];
        for (uint32_t i = 0; i < step->degree; i++) {
            const Neighbour *around = &fitter->neighbours.items[step->first_neighbour];
            double share = conductances[around[i].link] / step->conductance;
            surplus[around[i].vertex] += share * surplus[step->vertex];
            for (uint32_t j = 0; j < i; j++)
                conductances[fitter->mesh.items[mesh++]] += share * conductances[around[j].link];
        }
    }
}

// The vertices that were never eliminated are at zero.
static void substitute(Fitter *fitter)
{
    double *surplus = fitter->surpluses.items;
    double *potentials = fitter->potentials.items;
    for (size_t at = fitter->order.count; at-- > 0;) {
        const Elimination *step = &fitter->order.items[at];
        double current = surplus[step->vertex];
        for (uint32_t i = 0; i < step->degree; i++) {
            const Neighbour *neighbour = &fitter->neighbours.items[step->first_neighbour + i];
            current += fitter->conductances.items[neighbour->link] * potentials[neighbour->vertex];
        }
        potentials[step->vertex] = step->degree ? current / step->conductance : 0;
    }
}

void fitter_fit(Fitter *fitter, NoisyArcs *arcs)
{
    VEC_ZEROED(&fitter->conductances, fitter->link_count);
    VEC_ZEROED(&fitter->potentials, fitter->vertex_count);
    VEC_ZEROED(&fitter->surpluses, fitter->vertex_count);
    const double *potentials = fitter->potentials.items;
    for (size_t i = 0; i < arcs->count; i++) {
        const NoisyArc *arc = &arcs->items[i];
        fitter->conductances.items[fitter->arc_links.items[i]] += arc->variance;
        fitter->surpluses.items[arc->to] += arc->estimate;
        fitter->surpluses.items[arc->from] -= arc->estimate;
    }
    eliminate(fitter);
    substitute(fitter);
    VEC_EACH (arc, arcs)
        arc->flow = arc->estimate + arc->variance * (potentials[arc->from] - potentials[arc->to]);
}

void fitter_destroy(Fitter *fitter)
{
    VEC_FREE(&fitter->arc_links);
    VEC_FREE(&fitter->order);
    VEC_FREE(&fitter->neighbours);
    VEC_FREE(&fitter->mesh);
    VEC_FREE(&fitter->conductances);
    VEC_FREE(&fitter->surpluses);
    VEC_FREE(&fitter->potentials);
    free(fitter);
}
