// The model's bounds against slow references, on loops of random instructions.
#include "pipeline/analysis.h"
#include "base/random.h"

#include <setjmp.h>

#include <cmocka.h>

enum {
    LOOPS_PER_CORE = 100,
    MOST_INSNS = 12,
    CHAIN_ITERATIONS = 2000,
};

typedef struct {
    uint8_t bytes[MOST_INSNS][MAX_INSN_BYTES];
    InsnList path;
} Loop;

// Random bytes after a likely prefix, tried until the core knows them.
static void add_random_insn(const Core *core, Decoder *decoder, Random *random, Loop *loop)
{
    static const char *const heads[] = {"",     "\x48",     "\x0f",    "\x66\x0f",
                                        "\xc5", "\xc4\xe2", "\x62\xf1"};
    uint8_t *bytes = loop->bytes[loop->path.count];
    uint64_t address = loop->path.count ? insn_end(&VEC_LAST(&loop->path)) : 0x1000;
    Insn insn;
    for (Demand demand = {.unknown = ""}; demand.unknown;) {
        const char *head = heads[random_below(random, COUNT_OF(heads))];
        for (size_t i = 0; i < MAX_INSN_BYTES; i++)
            bytes[i] = i < strlen(head) ? (uint8_t)head[i] : (uint8_t)random_next(random);
        if (decode(decoder, bytes, MAX_INSN_BYTES, address, &insn))
            describe_demand(core, &insn, NULL, false, &demand);
    }
    VEC_PUSH(&loop->path, insn);
}

// Some set of ports has more work that can go nowhere else than any other.
static double slow_port_bound(const Body *body)
{
    U64Vec unions = {0};
    VEC_PUSH(&unions, 0);
    VEC_EACH (node, &body->nodes) {
        EACH_USE (use, &node->stage) {
            for (size_t i = unions.count; i--;)
                VEC_PUSH(&unions, unions.items[i] | use->ports);
            u64_vec_sort_unique(&unions);
        }
    }
    double most = 0;
    VEC_EACH (ports, &unions) {
        double cycles = 0;
        VEC_EACH (node, &body->nodes)
            EACH_USE (use, &node->stage)
                cycles += use->ports & ~*ports ? 0 : use->cycles;
        most = *ports ? MAX(most, cycles / __builtin_popcountll(*ports)) : most;
    }
    VEC_FREE(&unions);
    return most;
}

// How fast the loop would run with nothing to wait for but its operands.
static double slow_chain_bound(const Body *body)
{
    size_t count = body->nodes.count;
    uint32_t *starts = xcalloc(CHAIN_ITERATIONS * count, sizeof *starts);
    uint32_t latest[2] = {0};
    for (size_t i = 0; i < CHAIN_ITERATIONS * count; i++) {
        const BodyTask *node = &body->nodes.items[i % count];
        for (uint32_t k = 0; k < node->input_count; k++) {
            const Dependency *input = &body->inputs.items[node->first_input + k];
            if (input->distance <= i / count)
                starts[i] =
                    MAX(starts[i], starts[(i / count - input->distance) * count + input->from] +
                                       input->latency);
        }
        uint32_t *half = &latest[i / count >= CHAIN_ITERATIONS / 2];
        *half = MAX(*half, starts[i]);
    }
    free(starts);
    return 2.0 * (latest[1] - latest[0]) / CHAIN_ITERATIONS;
}

static void check_loop(const Core *core, const InsnList *path)
{
    Analysis analysis;
    Body body;
    analyse_path(core, &(InsnList){0}, path, 1, &analysis);
    assert_true(body_build(core, &(InsnList){0}, path, &body));
    assert_float_equal(analysis.bounds[LIMIT_PORT], slow_port_bound(&body), 0.005);
    assert_float_equal(analysis.bounds[LIMIT_CHAIN], slow_chain_bound(&body), 0.03);
    double simulated = simulate(&body, (SimulationPlan){0}, NULL);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        assert_true(simulated > analysis.bounds[limit] * 0.97);
    for (unsigned port = 0; port < MAX_PORTS; port++) {
        double sum = 0;
        VEC_EACH (cost, &analysis.insns)
            sum += cost->ports.cycles[port];
        assert_float_equal(sum, analysis.ports.cycles[port], 0.001);
        assert_true(sum < 0.001 || core->port_names[port]);
    }
    body_deinit(&body);
    analysis_deinit(&analysis);
}

static void bounds_agree_with_references(void **state)
{
    (void)state;
    Decoder *decoder = decoder_create();
    Random random = {1};
    for (size_t i = 0; core_at(i); i++) {
        for (unsigned round = 0; round < LOOPS_PER_CORE; round++) {
            Loop loop = {0};
            for (uint64_t left = 1 + random_below(&random, MOST_INSNS); left; left--)
                add_random_insn(core_at(i), decoder, &random, &loop);
            check_loop(core_at(i), &loop.path);
            VEC_FREE(&loop.path);
        }
    }
    decoder_destroy(decoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bounds_agree_with_references)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
