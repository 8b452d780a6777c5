#include "profile/least_squares.h"

#include "base/random.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static void fit(NoisyArcs *arcs, uint32_t vertex_count)
{
    Fitter *fitter = fitter_create(arcs, vertex_count);
    fitter_fit(fitter, arcs);
    fitter_destroy(fitter);
}

static void a_chain_gets_the_weighted_mean(void **state)
{
    (void)state;
    NoisyArcs arcs = {0};
    VEC_PUSH(&arcs, {2, 0, 10, .variance = 1});
    VEC_PUSH(&arcs, {0, 1, 20, .variance = 2});
    VEC_PUSH(&arcs, {1, 2, 40, .variance = 2});
    fit(&arcs, 3);
    VEC_EACH (arc, &arcs)
        assert_true(fabs(arc->flow - 20) < 1e-9);
    VEC_FREE(&arcs);
}

static void every_vertex_balances(void **state)
{
    (void)state;
    enum {
        VERTICES = 24
    };
    for (Random random = {0}, seed = {0}; seed.state < 200; random = seed, seed.state++) {
        NoisyArcs arcs = {0};
        for (uint64_t left = random_below(&random, 80); left > 0; left--) {
            NoisyArc arc = {.from = (uint32_t)random_below(&random, VERTICES)};
            arc.to = (uint32_t)random_below(&random, VERTICES);
            arc.estimate = (double)random_below(&random, 1000);
            arc.variance = 1 + (double)random_below(&random, 1000);
            VEC_PUSH(&arcs, arc);
        }
        fit(&arcs, VERTICES);
        double surplus[VERTICES] = {0};
        VEC_EACH (arc, &arcs) {
            surplus[arc->to] += arc->flow;
            surplus[arc->from] -= arc->flow;
        }
        for (int i = 0; i < VERTICES; i++)
            assert_true(fabs(surplus[i]) < 1e-6);
        VEC_FREE(&arcs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_gets_the_weighted_mean),
        cmocka_unit_test(every_vertex_balances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
