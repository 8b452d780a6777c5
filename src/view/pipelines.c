// The pipeline analysis of each of the costliest innermost loops.
#include "pipeline/output/output.h"
#include "view/run.h"

#include <math.h>

enum {
    MOST_LOOPS = 40,
    // A longer iteration gets one round of the timeline.
    SHORT_ITERATION = 100,
    LONGEST_TIMELINE = 600,
};

typedef struct {
    uint64_t weight;
    const CodePlace *place;  // any within it
} HotLoop;

typedef VEC(HotLoop) HotLoops;

// The costliest last.
static HotLoops rank_innermost_loops(const Run *run)
{
    const Places *places = &run->input.places;
    HotLoop *by_loop = xcalloc(places->loops.count + 1, sizeof *by_loop);
    VEC_EACH (cell, &run->stacks.cells) {
        const CodePlace *place = &places->places.items[run->stacks.nodes.items[cell->stack].frame];
        if (place->loop != NONE)
            by_loop[place->loop] =
                (HotLoop){by_loop[place->loop].weight + cell->cost.weight, place};
    }
    VEC_EACH (loop, &places->loops)
        if (loop->parent != NONE)
            by_loop[loop->parent].weight = 0;
    HotLoops ranked = {0};
    for (size_t i = 0; i < places->loops.count; i++)
        if (by_loop[i].weight)
            VEC_PUSH(&ranked, by_loop[i]);
    VEC_SORT(&ranked, compare_by_key);
    free(by_loop);
    return ranked;
}

static void write_bounds(Buffer *out, const Analysis *analysis)
{
    static const char *const names[] = {
        [LIMIT_CHAIN] = "dependency chain",
        [LIMIT_PORT] = "ports",
        [LIMIT_ISSUE] = "issue width",
        [LIMIT_FRONT_END] = "front end",
    };
    json_open(out, "bounds", '[');
    for (Limit limit = LIMIT_CHAIN; limit <= LIMIT_FRONT_END; limit++) {
        json_open(out, NULL, '[');
        json_text(out, NULL, names[limit]);
        json_real(out, NULL, analysis->bounds[limit]);
        json_close(out, ']');
    }
    json_close(out, ']');
}

static void write_instructions(Buffer *out, const Study *study)
{
    const char *const *ports = study->analysis.core->port_names;
    json_open(out, "ports", '[');
    for (size_t port = 0; port < MAX_PORTS; port++)
        if (ports[port])
            json_text(out, NULL, ports[port]);
    json_close(out, ']');
    json_open(out, "instructions", '[');
    for (size_t i = 0; i < study->analysis.insns.count; i++) {
        const InsnCost *cost = &study->analysis.insns.items[i];
        json_open(out, NULL, '{');
        json_address(out, "address", cost->insn.address);
        json_text(out, "text", study->texts.items[i]);
        json_count(out, "latency", cost->latency + (cost->loads ? cost->load_latency : 0));
        json_open(out, "pressure", '[');
        for (size_t port = 0; port < MAX_PORTS; port++)
            if (ports[port])
                json_real(out, NULL, round(cost->ports.cycles[port] * 1e4) / 1e4);
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_chain(Buffer *out, const CriticalChain *chain)
{
    json_count(out, "chainIterations", chain->iterations);
    json_open(out, "chain", '[');
    VEC_EACH (link, &chain->links) {
        json_open(out, NULL, '[');
        json_count(out, NULL, link->step);
        json_count(out, NULL, link->latency);
        json_flag(out, NULL, link->through_memory);
        json_close(out, ']');
    }
    json_close(out, ']');
}

static void write_timeline(Buffer *out, const Analysis *analysis)
{
    size_t length = analysis->insns.count;
    size_t most = length > SHORT_ITERATION ? MIN(length, LONGEST_TIMELINE) : SIZE_MAX;
    json_open(out, "timeline", '[');
    for (size_t i = 0; i < MIN(analysis->timeline.count, most); i++) {
        const Passage *passage = &analysis->timeline.items[i];
        json_open(out, NULL, '[');
        json_count(out, NULL, passage->issued);
        json_count(out, NULL, passage->loaded ? passage->load_started : passage->started);
        json_count(out, NULL, passage->loaded ? passage->loaded : passage->started);
        json_count(out, NULL, MAX(passage->started, passage->loaded));
        json_count(out, NULL, passage->finished);
        json_count(out, NULL, passage->retired);
        json_close(out, ']');
    }
    json_close(out, ']');
}

static void write_study(Buffer *out, uint32_t loop, const Study *study)
{
    const Analysis *analysis = &study->analysis;
    StringVec notes = pipeline_notes(study);
    json_open(out, NULL, '{');
    json_index(out, "loop", loop);
    json_texts(out, "notes", &notes);
    if (!isnan(analysis->cycles)) {
        char *bottleneck = describe_bottleneck(analysis);
        json_open(out, "estimate", '{');
        json_text(out, "cpu", analysis->core->name);
        json_real(out, "cycles", analysis->cycles);
        json_text(out, "bottleneck", bottleneck);
        write_bounds(out, analysis);
        write_instructions(out, study);
        write_chain(out, &analysis->chain);
        write_timeline(out, analysis);
        json_close(out, '}');
        free(bottleneck);
    }
    json_close(out, '}');
    string_vec_free(&notes);
}

// By address, the cost of the instructions of this place's loop, with what they call.
static Map weigh_loop(const Run *run, const CodePlace *within)
{
    const PageStacks *stacks = &run->stacks;
    uint64_t *totals = xcalloc(stacks->nodes.count + 1, sizeof *totals);
    VEC_EACH (cell, &stacks->cells)
        totals[cell->stack] += cell->cost.weight;
    Map costs = {0};
    for (size_t i = stacks->nodes.count; i-- > 0;) {
        StackNode node = stacks->nodes.items[i];
        if (node.caller != NONE)
            totals[node.caller] += totals[i];
        const CodePlace *place = &run->input.places.places.items[node.frame];
        if (place->loop == within->loop)
            *map_at(&costs, place->address) += totals[i];
    }
    free(totals);
    return costs;
}

// By block: those whose instructions cost far less than those of the loop's middling block. The
// caller frees it.
static bool *find_rare_blocks(const HoneCfg *cfg, const HoneLoop *loop, const Map *costs)
{
    const double rare = 0.1;
    size_t count = 0;
    while (hone_cfg_block(cfg, count))
        count++;
    double *densities = xcalloc(count + 1, sizeof *densities);
    double logarithms = 0;
    double seen = 0;
    const HoneBlock *block = NULL;
    for (size_t i = 0; (block = hone_loop_block(loop, HONE_WITH_SUBLOOPS, i)); i++) {
        double *density = &densities[hone_block_index(block)];
        size_t size = 0;
        for (const HoneInstruction *insn; (insn = hone_block_instruction(block, size)); size++) {
            const uint64_t *cost = map_find(costs, insn->address.value);
            *density += cost ? (double)*cost : 0;
        }
        *density /= (double)MAX(size, 1);
        logarithms += *density > 0 ? log(*density) : 0;
        seen += *density > 0;
    }
    bool *is_rare = xcalloc(count + 1, sizeof *is_rare);
    for (size_t i = 0; seen > 0 && i < count; i++)
        is_rare[i] = densities[i] < rare * exp(logarithms / seen);
    free(densities);
    return is_rare;
}

static void write_pipeline(const Run *run, const CodePlace *place, Decoder *decoder)
{
    HoneCfg *cfg = NULL;
    if (!succeeded(hone_cfg_create(place->function, &cfg)))
        return;
    const HoneLoop *loop = hone_cfg_loop_at(cfg, hone_file_address(place->address));
    Map costs = weigh_loop(run, place);
    bool *is_rare = find_rare_blocks(cfg, loop, &costs);
    StudyOptions options = {run->page->core, DEFAULT_TIMELINE_ITERATIONS, .is_rare = is_rare};
    Study study = study_loop(place->function, loop, &options, decoder);
    write_study(&run->page->runs, place->loop, &study);
    free(is_rare);
    map_deinit(&costs);
    study_deinit(&study);
    hone_cfg_free(cfg);
}

void write_pipelines(Run *run)
{
    Buffer *out = &run->page->runs;
    HotLoops loops = rank_innermost_loops(run);
    Decoder *decoder = decoder_create();
    json_open(out, "pipelines", '[');
    for (size_t i = 0; run->page->core && i < MOST_LOOPS && loops.count; i++)
        write_pipeline(run, VEC_POP(&loops).place, decoder);
    json_close(out, ']');
    decoder_destroy(decoder);
    VEC_FREE(&loops);
}
