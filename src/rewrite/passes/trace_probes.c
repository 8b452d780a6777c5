// Tells the tracing runtime of each way into and out of a function. A tail call is a way out. Where
// an exception or a longjmp arrives, it is told that all deeper calls are gone.
#include "rewrite/passes/passes.h"
#include "runtime/trace/session.h"

// The runtime finds the program's stack pointer at one distance, whether or not flags are saved.
static void call_runtime(Probe *probe, RefKind routine, RegSet live)
{
    bool saves_flags = live & REGS_FLAGS;
    probe_add(probe, code_grow_stack(saves_flags ? RED_ZONE_BYTES : PROBE_STACK_BYTES));
    if (saves_flags)
        probe_add(probe, code_push_flags());
    probe_add_ref(probe, code_push_number(), REF_SITE, 0);
    probe_add_ref(probe, code_call(), routine, 0);
    if (saves_flags) {
        probe_add(probe, code_grow_stack(-WORD_BYTES));
        probe_add(probe, code_pop_flags());
    }
    probe_add(probe, code_grow_stack(-probe->place.pushed));
}

// The exit of a muted function has nothing to say, and needs no call to find that out.
static void add_probe(Probe *probe, RefKind routine, RegSet live)
{
    if (routine != REF_TRACE_EXIT || live & REGS_FLAGS) {
        call_runtime(probe, routine, live);
        return;
    }
    probe_add_ref(probe, code_test_flag(), REF_TRACE_MUTE, 0);
    Probe unmuted = probe_branch(probe, IF_EQUAL);
    call_runtime(&unmuted, routine, live);
    copy_node(probe->copy, unmuted.node)->next = probe->node;
    copy_node(probe->copy, unmuted.node)->fragment = FRAGMENT_COLD;
}

// Returns the new node.
static uint32_t add_probe_before(Copy *copy, uint32_t next, Place place, RefKind routine,
                                 RegSet live)
{
    uint32_t node = copy_add_node(copy, place, next);
    Probe probe = {copy, node, place};
    const Ops *ops = &copy_node(copy, next)->ops;
    if (routine == REF_TRACE_UNWOUND && ops->count && ops->items[0].form.traits & INSN_LANDING)
        probe_add(&probe, code_landing());
    add_probe(&probe, routine, live);
    return node;
}

// Without unwind rows the collector goes by the stack pointer.
static bool may_have_no_frame(const Cfg *cfg, uint32_t row)
{
    return row == NONE || row_has_no_frame(&cfg->cfi.rows.items[row]);
}

bool can_trace(const Cfg *cfg)
{
    return may_have_no_frame(cfg, cfg->steps.items[cfg->blocks.items[cfg->entry].first].row);
}

static void probe_way_out(Copy *copy, uint32_t from, bool taken)
{
    const Cfg *cfg = copy->cfg;
    const Block *block = &cfg->blocks.items[from];
    uint32_t to = taken ? block->taken : block->next;
    if (to == NONE || cfg->blocks.items[to].kind != BLOCK_EXIT)
        return;
    Place place = copy_edge_place(copy, copy_node(copy, from), taken);
    if (!may_have_no_frame(cfg, place.row))
        return;
    uint32_t node = add_probe_before(copy, to, place, REF_TRACE_EXIT,
                                     cfg_live_on_edge(cfg, block, &cfg->blocks.items[to]));
    *(taken ? &copy_node(copy, from)->taken : &copy_node(copy, from)->next) = node;
}

static void probe_landing_pads(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    Map probes = {0};
    VEC_EACH (pad, &copy->pads) {
        if (*pad == NONE || !cfg->blocks.items[*pad].reached)
            continue;
        uint64_t *node = map_at(&probes, *pad);
        if (!*node)
            *node = add_probe_before(copy, *pad, copy_node(copy, *pad)->start, REF_TRACE_UNWOUND,
                                     cfg->blocks.items[*pad].live_in);
        *pad = (uint32_t)*node;
    }
    map_deinit(&probes);
}

void trace_direct_flow(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        const Block *block = &cfg->blocks.items[i];
        if (!block->reached || cfg_last_step(cfg, block)->marks & STEP_NO_RETURN)
            continue;
        probe_way_out(copy, i, true);
        probe_way_out(copy, i, false);
    }
    probe_landing_pads(copy);
    copy->entry = copy->outer_entry =
        add_probe_before(copy, cfg->entry, copy_node(copy, cfg->entry)->start, REF_TRACE_ENTER,
                         cfg->blocks.items[cfg->entry].live_in);
}

static bool returns_twice(const Program *program, const Insn *call)
{
    const Function *callee = program_callee(program, call);
    const char *name =
        callee && callee->symbol ? callee->symbol : program_import_name(program, call);
    return name && (strstr(name, "setjmp") || strstr(name, "vfork") || strstr(name, "getcontext"));
}

void trace_indirect_flow(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    // Backwards, and not into new nodes, since each probe splits off what follows it.
    for (uint32_t node = (uint32_t)copy->nodes.count; node-- > 0;) {
        for (size_t at = copy_node(copy, node)->ops.count; at-- > 0;) {
            Op op = copy_node(copy, node)->ops.items[at];
            if (op.role != ROLE_COPIED || op.form.flow < FLOW_CALL)
                continue;
            uint32_t step = cfg_step_at(cfg, op.place.origin);
            const Insn *insn = &cfg->steps.items[step].insn;
            Probe probe = {copy, node, op.place};
            if (insn_is_call(insn) && returns_twice(cfg->program, insn)) {
                copy_split_after(copy, node, at);
                add_probe(&probe, REF_TRACE_UNWOUND, REGS_ALL);
            } else if (!insn_continues(insn) && may_have_no_frame(cfg, op.place.row)) {
                copy_split_node(copy, node, at);
                add_probe(&probe, REF_TRACE_EXIT, cfg_live_before(cfg, step));
            }
        }
    }
}
