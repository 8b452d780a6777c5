// Keeps indirect jumps within the copy, while the program goes on seeing the old addresses.
//
// A jump through a table reads a clone instead. Only the load's displacement changes, so the base
// register keeps its value and no other is needed. If the program may use the target's address
// afterwards, the old one is put back on arrival, where it is a constant. After a switch
// only the function's own instructions count as a use.
//
// Any other jump to a label looks its target up in a map from old addresses to new. If it is not
// there, the original jump runs, and the old body finishes the call.
#include "rewrite/ir/flow.h"
#include "rewrite/passes/passes.h"

enum {
    LABEL_PUSHED = RED_ZONE_BYTES + 2 * WORD_BYTES,
};

static bool has_landings(const Copy *copy, const JumpTable *table)
{
    const Cfg *cfg = copy->cfg;
    uint32_t first = cfg_step_at(cfg, table->targets.items[0]);
    return first != NONE && insn_has(&cfg->steps.items[first].insn, INSN_LANDING);
}

// Sampling and counting may have split the block's node; the jump is at the end of the chain.
static uint32_t node_of_jump(const Copy *copy, const IndirectJump *jump)
{
    uint32_t node = copy->cfg->steps.items[jump->step].block;
    while (copy_node(copy, copy_node(copy, node)->next)->kind != BLOCK_HUB)
        node = copy_node(copy, node)->next;
    return node;
}

// Returns the node that holds the load and the jump.
static uint32_t add_guard(Copy *copy, const IndirectJump *jump, uint32_t node)
{
    const Step *load = &copy->cfg->steps.items[jump->load];
    uint32_t fast =
        copy_split_node(copy, node, node_find_op(copy_node(copy, node), load->insn.address));
    Probe probe = {copy, node, place_of_step(load)};
    probe_add(&probe, code_compare_number(jump->index, (int32_t)jump->limit));
    Node *original = copy_node(copy, probe_branch(&probe, IF_NOT_BELOW).node);
    const Node *tail = copy_node(copy, fast);
    VEC_APPEND(&original->ops, tail->ops.items, tail->ops.count);
    return fast;
}

static void read_relative_clone(Copy *copy, Node *node, size_t at, const Insn *load,
                                const JumpTable *table)
{
    Op *op = &node->ops.items[at];
    Reg base = load->form.base;
    bool adds = table->kept == base;
    Code code = adds ? code_add_redirected(base, load) : code_load_redirected(table->kept, load);
    *op = op_of_code(copy, code, table->keeps_base ? ROLE_PROBE : ROLE_CHANGED, op->ref, op->place);
    code = adds ? code_jump_to_register(base, insn_has(load, INSN_UNTRACKED))
                : code_add_quietly(table->kept, base, 0);
    if (table->keeps_base || !adds)
        node_insert_op(node, at + 1, op_of_code(copy, code, ROLE_PROBE, (Ref){0}, op->place));
}

static void lower_table_jump(Copy *copy, const IndirectJump *jump)
{
    const JumpTable *table = copy->clones.items[jump->table].table;
    const Insn *load = &copy->cfg->steps.items[jump->load].insn;
    uint32_t index = node_of_jump(copy, jump);
    if (jump->limit)
        index = add_guard(copy, jump, index);
    Node *node = copy_node(copy, index);
    size_t at = node_find_op(node, load->address);
    Op *op = &node->ops.items[at];
    op->ref = (Ref){jump->table, jump->base, REF_TABLE, true};
    if (table->kind == TABLE_POINTERS)
        read_relative_clone(copy, node, at, load, table);
    else
        *op = op_of_code(copy, code_redirected(load), ROLE_CHANGED, op->ref, op->place);
    Op *last = &VEC_LAST(&node->ops);
    last->role = ROLE_CHANGED;
    if (has_landings(copy, table))
        last->code = code_untracked(last->code);
}

static void release_spares(Probe *probe)
{
    const Cfg *cfg = probe->copy->cfg;
    probe_add(probe, code_pop(cfg->spare[1]));
    probe_add(probe, code_pop(cfg->spare[0]));
    probe_add(probe, code_grow_stack(-RED_ZONE_BYTES));
}

static void lower_label_jump(Copy *copy, const IndirectJump *jump)
{
    const Cfg *cfg = copy->cfg;
    const Clone *clone = &copy->clones.items[jump->table];
    const Step *step = &cfg->steps.items[jump->step];
    Reg target = cfg->spare[0];
    Reg base = cfg->spare[1];
    Probe probe = {copy, node_of_jump(copy, jump), place_of_step(step)};
    Op original = VEC_POP(&copy_node(copy, probe.node)->ops);
    probe_add(&probe, code_grow_stack(RED_ZONE_BYTES));
    probe_add(&probe, code_push(target));
    probe_add(&probe, code_push(base));
    if (step->insn.form.src != target)
        probe_add_ref(&probe, code_load_operand(target, &step->insn, LABEL_PUSHED), REF_OLD,
                      step->insn.target);
    probe_add_ref(&probe, code_load_address(base), REF_OLD, clone->labels.start);
    probe_add(&probe, code_subtract(target, base));
    probe_add(&probe,
              code_compare_number(target, (int32_t)(clone->labels.end - clone->labels.start)));
    Probe miss = probe_branch(&probe, IF_NOT_BELOW);
    probe_add_ref(&probe, code_load_address(base), REF_TABLE, jump->table);
    probe_add(&probe, code_load_offset(target, base, target));
    probe_add(&probe, code_compare_number(target, 0));
    copy_node(copy, probe_branch(&probe, IF_EQUAL).node)->next = miss.node;
    probe_add(&probe, code_add_quietly(target, base, 0));
    probe_add(&probe, code_jump_to_register(target, has_landings(copy, clone->table)));
    VEC_LAST(&copy_node(copy, probe.node)->ops).role = ROLE_CHANGED;

    release_spares(&miss);
    VEC_PUSH(&copy_node(copy, miss.node)->ops, original);
}

// The span of at most `size` that holds the most labels. Those in a cold part, far away, are not
// worth a map that reaches them.
static Range densest_span(const U64Vec *labels, uint64_t size)
{
    size_t best_first = 0;
    size_t best_last = 0;
    for (size_t first = 0, last = 0; last < labels->count; last++) {
        while (labels->items[last] - labels->items[first] >= size)
            first++;
        if (last - first > best_last - best_first) {
            best_first = first;
            best_last = last;
        }
    }
    return (Range){labels->items[best_first], labels->items[best_last] + 1};
}

// Returns the node that the entry should lead to.
static uint32_t add_arrival(Copy *copy, const Clone *clone, size_t entry, const RegSet *own_reads)
{
    const JumpTable *table = clone->table;
    const Block *block = &copy->cfg->blocks.items[table->blocks.items[entry]];
    uint32_t to = clone->entries.items[entry];
    bool is_label = table->kind == TABLE_LABELS;
    RegSet used = table_is_switch(table) ? own_reads[to] : block->live_in;
    if (!is_label && !(used & (reg_bit(table->kept) | reg_bit(table->kept_entry))))
        return to;
    const Node *node = copy_node(copy, to);
    Place place = node->kind == BLOCK_CODE ? node->start : copy_node(copy, table->hub)->leaving;
    Probe probe = {copy, copy_add_node(copy, place, to), place};
    if (is_label)
        release_spares(&probe);
    else if (used & reg_bit(table->kept))
        probe_add_ref(&probe, code_load_address(table->kept), REF_OLD,
                      table->keeps_base ? table->base : table->targets.items[entry]);
    if (!is_label && used & reg_bit(table->kept_entry))
        probe_add(&probe, code_load_number(table->kept_entry,
                                           (int32_t)(table->targets.items[entry] - table->base)));
    Node *arrival = copy_node(copy, probe.node);
    arrival->count = arrival->next_count = clone->counts.items[entry];
    return probe.node;
}

static void add_arrivals(Copy *copy, Clone *clone, const RegSet *own_reads)
{
    Map by_target = {0};
    for (size_t i = 0; i < clone->entries.count; i++) {
        uint64_t *arrival = map_at(&by_target, clone->entries.items[i]);
        if (*arrival == 0)
            *arrival = add_arrival(copy, clone, i, own_reads) + 1;
        clone->entries.items[i] = (uint32_t)*arrival - 1;
    }
    map_deinit(&by_target);
}

void lower_dispatch(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    RegSet *own_reads = copy->clones.count ? copy_own_reads(copy) : NULL;
    VEC_EACH (clone, &copy->clones) {
        if (clone->table->kind == TABLE_LABELS)
            clone->labels = densest_span(&clone->table->targets, cfg->function->size);
        if (cfg->blocks.items[clone->table->hub].reached)
            add_arrivals(copy, clone, own_reads);
    }
    free(own_reads);
    VEC_EACH (jump, &cfg->jumps) {
        if (jump->table == NONE || !cfg->blocks.items[cfg->steps.items[jump->step].block].reached)
            continue;
        if (jump->kind == JUMP_TABLE)
            lower_table_jump(copy, jump);
        else
            lower_label_jump(copy, jump);
    }
}
