// BOLT counts from instruction to instruction: each edge, each call, and each entry from outside.
#include "export/formats.h"
#include "profile/calls.h"
#include "profile/fdata_names.h"

#include <inttypes.h>

typedef struct {
    FdataNames names;
    Cfg cfg;
    Map calls_written;  // by callee
    Buffer *out;
} Writing;

static void write_record(Writing *writing, uint64_t from, uint64_t to, uint64_t count)
{
    if (!count)
        return;
    fdata_write_place(&writing->names, from, writing->out);
    VEC_PUSH(writing->out, ' ');
    fdata_write_place(&writing->names, to, writing->out);
    buffer_format(writing->out, " 0 %" PRIu64 "\n", MIN(count, (uint64_t)INT64_MAX));
}

static void write_edges_from(Writing *writing, const FunctionCounts *counts, uint64_t source,
                             uint64_t jump)
{
    for (size_t i = VEC_LOWER_BOUND(&counts->edges, source);
         i < counts->edges.count && counts->edges.items[i].from == source; i++) {
        const EdgeCount *edge = &counts->edges.items[i];
        if (cfg_owns(&writing->cfg, edge->to))
            write_record(writing, jump, edge->to, edge->count);
    }
}

// Where several of the jumps through a table ran, the profile does not say which went where. The
// format's word for that is a source of 0.
static void write_shared_table(Writing *writing, const FunctionCounts *counts, const Block *hub)
{
    const Cfg *cfg = &writing->cfg;
    const uint32_t *users = &cfg->predecessors.items[hub->first_predecessor];
    size_t ran = 0;
    uint64_t jump = 0;
    for (uint32_t i = 0; i < hub->predecessor_count; i++) {
        const Block *user = &cfg->blocks.items[users[i]];
        if (counts_at(counts, user->address))
            jump = ran++ ? 0 : cfg_last_step(cfg, user)->insn.address;
    }
    for (uint32_t k = 0; k < hub->successor_count; k++) {
        uint64_t to = cfg->blocks.items[cfg->successors.items[hub->first_successor + k]].address;
        write_record(writing, jump, to, counts_edge(counts, 0, to));
    }
}

static void write_calls(Writing *writing, const FunctionCounts *counts)
{
    CallCounts calls = {0};
    list_calls(&writing->cfg, counts, &calls);
    VEC_EACH (call, &calls) {
        uint64_t callee = call->callee ? call->callee->address : 0;
        write_record(writing, call->site, callee, call->count);
        uint64_t *written = map_at(&writing->calls_written, callee);
        *written = count_add(*written, call->count);
    }
    VEC_FREE(&calls);
}

static void write_function(Writing *writing, const FunctionCounts *counts)
{
    const Cfg *cfg = &writing->cfg;
    VEC_EACH (block, &cfg->blocks) {
        if (block->kind == BLOCK_HUB && block->predecessor_count > 1)
            write_shared_table(writing, counts, block);
        if (block->kind == BLOCK_CODE)
            write_edges_from(writing, counts, block->address,
                             cfg_last_step(cfg, block)->insn.address);
    }
    write_calls(writing, counts);
}

Error *export_fdata(const Profile *profile, const Program *program, Buffer *out)
{
    Writing writing = {fdata_names_of(program), .out = out};
    cfg_init(&writing.cfg, program);
    VEC_EACH (counts, &profile->functions) {
        const Function *function = program_function_starting(program, counts->address);
        if (function && !cfg_build(&writing.cfg, function))
            write_function(&writing, counts);
    }
    VEC_EACH (counts, &profile->functions) {
        uint64_t written = *map_at(&writing.calls_written, counts->address);
        write_record(&writing, 0, counts->address, counts->calls - MIN(written, counts->calls));
    }
    cfg_deinit(&writing.cfg);
    map_deinit(&writing.calls_written);
    fdata_names_deinit(&writing.names);
    return NULL;
}
