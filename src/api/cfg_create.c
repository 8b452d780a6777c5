// Turns a sketch into a graph of the API's, which has no padding, no blocks that stand for tables
// or for other functions, and a kind on each edge.
#include "api/cfg.h"

enum {
    MAX_FUNCTION_BYTES = 256 << 20,
    // Each jump through a table has an edge to each target.
    MAX_EDGES = 1 << 23,
};

typedef struct {
    const Cfg *from;
    HoneCfg *cfg;
    uint32_t *numbers;      // for each code block of `from`: that of ours, or NONE
    uint32_t *last_source;  // for each of ours: 1 more than the last that was given an edge to it
} Conversion;

static HoneInstruction convert_instruction(const Insn *insn)
{
    static const HoneFlow flows[] = {
        [FLOW_STOP] = HONE_FLOW_STOP,          [FLOW_CALL] = HONE_FLOW_CALL,
        [FLOW_CALL_INDIRECT] = HONE_FLOW_CALL, [FLOW_BRANCH] = HONE_FLOW_BRANCH,
        [FLOW_JUMP] = HONE_FLOW_JUMP,          [FLOW_JUMP_INDIRECT] = HONE_FLOW_JUMP,
        [FLOW_RETURN] = HONE_FLOW_RETURN,
    };
    Flow flow = insn->form.flow;
    return (HoneInstruction){{insn->address},
                             {insn->target},
                             insn->bytes,
                             insn->form.size,
                             flow == FLOW_CALL_INDIRECT || flow == FLOW_JUMP_INDIRECT,
                             flows[flow]};
}

static void add_call(const Conversion *conversion, const Block *block, const Step *step)
{
    HoneCfg *cfg = conversion->cfg;
    const Insn *insn = &step->insn;
    HoneCall call;
    if (insn_is_direct_jump(insn) && cfg_step_at(conversion->from, insn->target) != NONE)
        return;
    if (describe_call(cfg->function, insn, &call))
        VEC_PUSH(&cfg->calls, call);
    else if (insn->form.flow == FLOW_JUMP_INDIRECT && block->next == NONE &&
             cfg_has_no_frame(conversion->from, step))
        VEC_PUSH(&cfg->calls, {{insn->address}, cfg->function, .is_tail_call = true});
}

static void add_blocks(Conversion *conversion)
{
    const Cfg *from = conversion->from;
    HoneCfg *cfg = conversion->cfg;
    VEC_RESERVE(&cfg->blocks, from->code_blocks);
    VEC_RESERVE(&cfg->instructions, from->steps.count);
    for (uint32_t i = 0; i < from->code_blocks; i++) {
        const Block *block = &from->blocks.items[i];
        conversion->numbers[i] = block_is_padding(from, block) ? NONE : (uint32_t)cfg->blocks.count;
        if (conversion->numbers[i] == NONE)
            continue;
        VEC_PUSH(&cfg->blocks, {block->address, cfg, (uint32_t)cfg->instructions.count,
                                .instruction_count = block->count});
        for (const Step *step = &from->steps.items[block->first];
             step <= cfg_last_step(from, block); step++) {
            cfg->instructions.items[cfg->instructions.count++] = convert_instruction(&step->insn);
            if (step->insn.form.flow >= FLOW_CALL)
                add_call(conversion, block, step);
        }
    }
    cfg->entry = conversion->numbers[from->entry];
}

static void add_edge(Conversion *conversion, uint32_t source, uint32_t target, HoneEdgeKind kind)
{
    uint32_t to = target < conversion->from->code_blocks ? conversion->numbers[target] : NONE;
    if (to == NONE || conversion->last_source[to] == source + 1)
        return;
    conversion->last_source[to] = source + 1;
    HoneBlock *blocks = conversion->cfg->blocks.items;
    VEC_PUSH(&conversion->cfg->edges, {&blocks[source], &blocks[to], kind});
    blocks[source].successor_count++;
    blocks[to].predecessor_count++;
}

static void add_edges_of(Conversion *conversion, const Block *block, uint32_t source)
{
    const Cfg *from = conversion->from;
    conversion->cfg->blocks.items[source].first_successor = (uint32_t)conversion->cfg->edges.count;
    bool jumps = cfg_last_step(from, block)->insn.form.flow == FLOW_JUMP;
    add_edge(conversion, source, block->next, jumps ? HONE_EDGE_JUMP : HONE_EDGE_NEXT);
    add_edge(conversion, source, block->taken, HONE_EDGE_TAKEN);
    const Block *next = block->next == NONE ? NULL : &from->blocks.items[block->next];
    for (uint32_t i = 0; next && next->kind == BLOCK_HUB && i < next->successor_count; i++)
        add_edge(conversion, source, from->successors.items[next->first_successor + i],
                 HONE_EDGE_INDIRECT);
    // All else is a landing pad. The edges so far are not added again.
    for (uint32_t i = 0; i < block->successor_count; i++)
        add_edge(conversion, source, from->successors.items[block->first_successor + i],
                 HONE_EDGE_EXCEPTION);
}

static void list_predecessors(HoneCfg *cfg)
{
    VEC_ZEROED(&cfg->edges_by_target, cfg->edges.count);
    uint32_t total = 0;
    VEC_EACH (block, &cfg->blocks) {
        block->first_predecessor = total;
        total += block->predecessor_count;
        block->predecessor_count = 0;
    }
    VEC_EACH (edge, &cfg->edges) {
        HoneBlock *to = &cfg->blocks.items[hone_block_index(edge->to)];
        cfg->edges_by_target.items[to->first_predecessor + to->predecessor_count++] = edge;
    }
}

static bool convert(const Cfg *from, HoneCfg *cfg)
{
    uint32_t *scratch = xcalloc(from->code_blocks, 2 * sizeof *scratch);
    Conversion conversion = {from, cfg, scratch, scratch + from->code_blocks};
    add_blocks(&conversion);
    VEC_RESERVE(&cfg->edges, from->successors.count);
    for (uint32_t i = 0; i < from->code_blocks && cfg->edges.count <= MAX_EDGES; i++)
        if (conversion.numbers[i] != NONE)
            add_edges_of(&conversion, &from->blocks.items[i], conversion.numbers[i]);
    free(scratch);
    list_predecessors(cfg);
    return cfg->edges.count <= MAX_EDGES;
}

static HoneError *cannot_analyse(const HoneFunction *function, HoneErrorCode code)
{
    return api_error(code, "%s: %s %s", function->module->path, hone_function_name(function),
                     code == HONE_TOO_LARGE ? "is too large to analyse"
                                            : "does not begin with an instruction; it may be data");
}

static HoneErrorCode analyse(Sketch *sketch, HoneCfg *cfg)
{
    const Function *function = function_inside(cfg->function);
    if (function->size > MAX_FUNCTION_BYTES)
        return HONE_TOO_LARGE;
    if (!sketch_function(sketch, function))
        return HONE_BAD_FILE;
    cfg->is_complete = sketch->is_complete;
    return convert(&sketch->cfg, cfg) && cfg_find_loops(cfg) ? HONE_OK : HONE_TOO_LARGE;
}

HoneError *hone_cfg_create(const HoneFunction *function, HoneCfg **cfg)
{
    *cfg = NULL;
    if (!function)
        return api_error(HONE_BAD_ARGUMENT, "hone_cfg_create: the function is NULL");
    HoneCfg *made = xcalloc(1, sizeof *made);
    made->function = function;
    Sketch *sketch = borrow_sketch(function->module);
    HoneErrorCode code = analyse(sketch, made);
    return_sketch(function->module, sketch);
    if (code != HONE_OK) {
        hone_cfg_free(made);
        return cannot_analyse(function, code);
    }
    *cfg = made;
    return NULL;
}

void hone_cfg_free(HoneCfg *cfg)
{
    if (!cfg)
        return;
    cfg_free_loops(cfg);
    VEC_FREE(&cfg->calls);
    VEC_FREE(&cfg->edges_by_target);
    VEC_FREE(&cfg->edges);
    VEC_FREE(&cfg->blocks);
    VEC_FREE(&cfg->instructions);
    free(cfg);
}
