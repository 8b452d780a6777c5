#include "profile/cfg_flow.h"

#include "profile/block_hash.h"

static ORDER(compare_edges, FlowEdge, RISING(from), RISING(to));

// A program may be killed anywhere, but only an endless loop needs that to balance.
static bool may_not_finish(const Cfg *cfg, const Block *block)
{
    for (uint32_t i = 0; i < block->count; i++) {
        const Insn *insn = &cfg->steps.items[block->first + i].insn;
        if (insn_is_call(insn) || insn_has(insn, INSN_SYSTEM) ||
            insn->form.flow == FLOW_JUMP_INDIRECT)
            return true;
    }
    return block->taken == NONE && cfg->blocks.items[block->next].address <= block->address;
}

static void add_edges(const Cfg *cfg, uint32_t index, FlowGraph *graph)
{
    const Block *block = &cfg->blocks.items[index];
    if (block->kind == BLOCK_HUB) {
        for (uint32_t i = 0; i < block->successor_count; i++)
            VEC_PUSH(&graph->edges,
                     {index, .to = cfg->successors.items[block->first_successor + i]});
        return;
    }
    bool is_code = block->kind == BLOCK_CODE;
    if (is_code && index != cfg->entry &&
        (block->is_pad || cfg->steps.items[block->first].marks & STEP_ROOT))
        VEC_PUSH(&graph->edges, {NONE, index, .is_rare = true});
    if (!is_code || block->next == NONE || cfg_last_step(cfg, block)->marks & STEP_NO_RETURN) {
        VEC_PUSH(&graph->edges, {index, .to = NONE});
        return;
    }
    VEC_PUSH(&graph->edges, {index, .to = block->next});
    if (block->taken != NONE && block->taken != block->next)
        VEC_PUSH(&graph->edges, {index, .to = block->taken});
    if (may_not_finish(cfg, block))
        VEC_PUSH(&graph->edges, {index, NONE, .is_rare = true});
}

FlowGraph cfg_flow_graph(const Cfg *cfg)
{
    FlowGraph graph = {0};
    VEC_ZEROED(&graph.nodes, cfg->blocks.count);
    VEC_PUSH(&graph.edges, {NONE, .to = cfg->entry});
    for (uint32_t i = 0; i < cfg->blocks.count; i++)
        if (cfg->blocks.items[i].reached)
            add_edges(cfg, i, &graph);
    qsort(graph.edges.items + 1, graph.edges.count - 1, sizeof(FlowEdge), compare_edges);
    return graph;
}

FlowCount *cfg_flow_edge(const FlowGraph *graph, uint32_t from, uint32_t to)
{
    FlowEdge key = {from, .to = to};
    FlowEdge *edge =
        bsearch(&key, graph->edges.items + 1, graph->edges.count - 1, sizeof key, compare_edges);
    return edge ? &edge->flow : NULL;
}

uint64_t cfg_edge_source(const Cfg *cfg, uint32_t block)
{
    const Block *from = &cfg->blocks.items[block];
    if (from->kind == BLOCK_HUB && from->predecessor_count == 1)
        from = &cfg->blocks.items[cfg->predecessors.items[from->first_predecessor]];
    return from->address;
}

FunctionCounts cfg_flow_counts(const Cfg *cfg, const FlowGraph *graph)
{
    const Function *function = cfg->function;
    FunctionCounts counts = {function->address, function->symbol ? xstrdup(function->symbol) : NULL,
                             .calls = graph->edges.items[0].flow.count};
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        const Block *block = &cfg->blocks.items[i];
        VEC_PUSH(&counts.blocks, {block->address, graph->nodes.items[i].count,
                                  cfg_block_size(cfg, block), block_hash(cfg, block)});
    }
    VEC_EACH (edge, &graph->edges) {
        uint64_t to = edge->to == NONE ? 0 : cfg->blocks.items[edge->to].address;
        if (edge->flow.count && edge->from != NONE && to)
            VEC_PUSH(&counts.edges, {cfg_edge_source(cfg, edge->from), to, edge->flow.count});
    }
    function_counts_normalize(&counts);
    return counts;
}

FunctionCounts cfg_flow_finish(const Cfg *cfg, FlowGraph *graph)
{
    infer_flow(graph);
    FunctionCounts counts = cfg_flow_counts(cfg, graph);
    flow_graph_deinit(graph);
    return counts;
}
