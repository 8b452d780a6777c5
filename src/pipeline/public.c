// <hone/pipeline.h>
#include "api/error.h"
#include "hone/pipeline.h"
#include "pipeline/route.h"

#include <inttypes.h>

enum {
    KEPT_ITERATIONS = 8,
};

_Static_assert((int)HONE_LIMIT_WINDOW == LIMIT_WINDOW && LIMIT_WINDOW + 1 == LIMIT_COUNT,
               "the public limits are the same list");

struct HonePipeline {
    double cycles, bounds[LIMIT_COUNT];
    HoneLimit limit;
    VEC(HonePort) ports;
    VEC(HoneInstructionCost) instructions;
    VEC(HonePassage) passages;
    PortLoad *port_cycles;  // of each instruction, without the gaps in the core's numbering
};

const char *hone_pipeline_cpu(size_t index)
{
    return core_at(index) ? core_at(index)->name : NULL;
}

static void publish_ports(const Analysis *analysis, HonePipeline *pipeline)
{
    for (unsigned port = 0; port < MAX_PORTS; port++) {
        const char *name = analysis->core->port_names[port];
        if (!name)
            continue;
        for (size_t i = 0; i < analysis->insns.count; i++)
            pipeline->port_cycles[i].cycles[pipeline->ports.count] =
                analysis->insns.items[i].ports.cycles[port];
        VEC_PUSH(&pipeline->ports, (HonePort){name, analysis->ports.cycles[port]});
    }
}

static HonePipeline *publish(const Analysis *analysis)
{
    HonePipeline *pipeline = xcalloc(1, sizeof *pipeline);
    pipeline->cycles = analysis->cycles;
    pipeline->limit = (HoneLimit)analysis->limit;
    memcpy(pipeline->bounds, analysis->bounds, sizeof pipeline->bounds);
    pipeline->port_cycles = xcalloc(analysis->insns.count, sizeof(PortLoad));
    publish_ports(analysis, pipeline);
    VEC_ZEROED(&pipeline->instructions, analysis->insns.count);
    for (size_t i = 0; i < analysis->insns.count; i++) {
        const InsnCost *cost = &analysis->insns.items[i];
        pipeline->instructions.items[i] = (HoneInstructionCost){
            .address = {cost->insn.address},
            .unknown = cost->unknown,
            .port_cycles = pipeline->port_cycles[i].cycles,
            .slots = cost->slots,
            .load_latency = cost->load_latency,
            .latency = cost->latency,
            .is_critical = cost->is_critical,
        };
    }
    VEC_EACH (link, &analysis->chain.links)
        pipeline->instructions.items[link->step].chain_latency += link->latency;
    VEC_EACH (each, &analysis->timeline)
        VEC_PUSH(&pipeline->passages,
                 (HonePassage){each->issued, each->started, each->finished, each->retired});
    return pipeline;
}

// Releases the route.
static HoneError *analyse(Route *route, const char *cpu, HonePipeline **pipeline)
{
    const Core *core = NULL;
    HoneError *error = error_to_api(HONE_BAD_ARGUMENT, find_core(cpu, &core));
    if (!error) {
        Analysis analysis;
        Decoder *decoder = decoder_create();
        error = error_to_api(
            route->count ? HONE_TOO_LARGE : HONE_BAD_ARGUMENT,
            error_prefix(analyse_route(core, decoder, route, KEPT_ITERATIONS, &analysis),
                         "the loop cannot be analysed"));
        if (!error)
            *pipeline = publish(&analysis);
        analysis_deinit(&analysis);
        decoder_destroy(decoder);
    }
    VEC_FREE(route);
    return error;
}

HoneError *hone_pipeline_of_loop(const HoneLoop *loop, const char *cpu, HonePipeline **pipeline)
{
    *pipeline = NULL;
    if (!loop)
        return api_error(HONE_BAD_ARGUMENT, "there is no loop to analyse");
    if (hone_loop_child(loop, 0))
        return api_error(HONE_BAD_ARGUMENT,
                         "the loop at 0x%" PRIx64 " has sub-loops; analyse those",
                         hone_block_range(hone_loop_entry(loop, 0)).start.value);
    Route route = route_around(loop, NULL);
    return analyse(&route, cpu, pipeline);
}

HoneError *hone_pipeline_of_blocks(const HoneBlock *const *blocks, size_t count, const char *cpu,
                                   HonePipeline **pipeline)
{
    *pipeline = NULL;
    size_t given = 0;
    while (given < count && blocks[given])
        given++;
    if (!count || given < count)
        return api_error(HONE_BAD_ARGUMENT, "a block to analyse is missing");
    Route route = {0};
    VEC_APPEND(&route, blocks, count);
    return analyse(&route, cpu, pipeline);
}

void hone_pipeline_free(HonePipeline *pipeline)
{
    if (!pipeline)
        return;
    VEC_FREE(&pipeline->ports);
    VEC_FREE(&pipeline->instructions);
    VEC_FREE(&pipeline->passages);
    free(pipeline->port_cycles);
    free(pipeline);
}

double hone_pipeline_cycles(const HonePipeline *pipeline)
{
    return pipeline->cycles;
}

HoneLimit hone_pipeline_limit(const HonePipeline *pipeline)
{
    return pipeline->limit;
}

double hone_pipeline_bound(const HonePipeline *pipeline, HoneLimit limit)
{
    return (unsigned)limit < LIMIT_COUNT ? pipeline->bounds[limit] : 0;
}

const HonePort *hone_pipeline_port(const HonePipeline *pipeline, size_t index)
{
    return index < pipeline->ports.count ? &pipeline->ports.items[index] : NULL;
}

const HoneInstructionCost *hone_pipeline_instruction(const HonePipeline *pipeline, size_t index)
{
    return index < pipeline->instructions.count ? &pipeline->instructions.items[index] : NULL;
}

const HonePassage *hone_pipeline_passage(const HonePipeline *pipeline, size_t iteration,
                                         size_t instruction)
{
    size_t count = pipeline->instructions.count;
    if (instruction >= count || iteration >= pipeline->passages.count / count)
        return NULL;
    return &pipeline->passages.items[iteration * count + instruction];
}
