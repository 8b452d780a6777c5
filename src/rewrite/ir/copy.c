#include "rewrite/ir/copy.h"

#include <assert.h>

enum {
    MAX_SPARE_OPS = 64
};

Ops copy_new_ops(Copy *copy)
{
    return copy->spare_ops.count ? VEC_POP(&copy->spare_ops) : (Ops){0};
}

Place place_of_step(const Step *step)
{
    return (Place){step->insn.address, step->row, step->site, 0, 0};
}

Op op_of_step(const Step *step)
{
    const Insn *insn = &step->insn;
    Op op = {.form = insn->form, ROLE_COPIED, .place = place_of_step(step)};
    bool calls = insn->form.flow == FLOW_CALL;
    op.code = calls ? code_call() : code_copy(insn);
    if (op.code.field_at)
        op.ref = (Ref){insn->target, .kind = calls ? REF_CALLEE : REF_OLD};
    if (op.code.field_at && !calls && !insn_has(insn, INSN_USES_MEMORY))
        op.ref.kind = REF_POINTER;
    return op;
}

Op op_of_code(const Copy *copy, Code code, Role role, Ref ref, Place place)
{
    Insn insn = {0};
    if (!decode_stack_hash(code.bytes, code.size, 0, &insn))
        decode(copy->cfg->decoder, code.bytes, code.size, 0, &insn);
    assert(insn.form.size == code.size);
    return (Op){code, insn.form, role, ref, place};
}

void copy_add_owner(Copy *copy, FrameOwner owner)
{
    const U64Vec types = owner.lsda.types;
    owner.lsda.types = (U64Vec){0};
    memset(&owner.lsda.sites, 0, sizeof owner.lsda.sites);
    if (types.count)
        VEC_APPEND(&owner.lsda.types, types.items, types.count);
    VEC_PUSH(&copy->owners, owner);
}

// Code that runs off the end of its function is in the state that the next one starts with.
static Place place_after(Cfg *cfg, const Step *last)
{
    Place place = place_of_step(last);
    uint64_t after = insn_end(&last->insn);
    if (last->insn.form.flow > FLOW_TRAP || last->row == NONE)
        return place;
    const Fde *fde = eh_frame_find(&cfg->program->frames, after);
    CfiRow row;
    if (fde && fde->start == after && cfi_first_row(&cfg->program->frames, fde, &row) &&
        row_has_no_frame(&row) && row.saved[DWARF_RETURN_ADDRESS].kind == RULE_AT_OFFSET)
        place = (Place){after, cfi_intern(&cfg->cfi, &row), NONE, 0, 0};
    return place;
}

// A one-byte no-op may be a tracing probe, which tools replace with a breakpoint.
static bool is_dropped(const Insn *insn, bool has_probes)
{
    return insn_is_direct_jump(insn) ||
           (insn->form.flow == FLOW_NOP && !(has_probes && insn->form.size == 1));
}

static void fill_node(Cfg *cfg, const Block *block, Node *node)
{
    const Step *first = &cfg->steps.items[block->first];
    const Step *last = cfg_last_step(cfg, block);
    VEC_RESERVE(&node->ops, block->count + 1);
    for (const Step *step = first; step <= last; step++)
        if (!is_dropped(&step->insn, cfg->program->has_probes))
            node->ops.items[node->ops.count++] = op_of_step(step);
    node->start = place_of_step(first);
    node->branch = node->leaving = place_of_step(last);
    node->condition = last->insn.form.condition;
    node->branch_role = ROLE_CHANGED;
    node->rigid = insn_has(&last->insn, INSN_RIGID) ? &last->insn : NULL;
    if (block->next != NONE && cfg->blocks.items[block->next].kind == BLOCK_EXIT)
        node->leaving = place_after(cfg, last);
}

static void clear(Copy *copy)
{
    VEC_EACH (node, &copy->nodes) {
        if (node->ops.capacity > MAX_SPARE_OPS)
            VEC_FREE(&node->ops);
        node->ops.count = 0;
        if (node->ops.items)
            VEC_PUSH(&copy->spare_ops, node->ops);
    }
    VEC_EACH (clone, &copy->clones) {
        VEC_FREE(&clone->entries);
        VEC_FREE(&clone->counts);
    }
    copy->nodes.count = copy->clones.count = copy->pads.count = copy->order.count = 0;
    VEC_EACH (owner, &copy->owners)
        lsda_deinit(&owner->lsda);
    copy->inlined.count = copy->owners.count = copy->actions.count = 0;
    copy->problem = NULL;
}

void copy_start(Copy *copy, Cfg *cfg)
{
    clear(copy);
    copy->cfg = cfg;
    copy->entry = copy->outer_entry = cfg->entry;
    copy->counts = NULL;
    copy->is_debugged = false;
    copy->alignment = 1;
    VEC_ZEROED(&copy->nodes, cfg->blocks.count);
    for (uint32_t i = 0; i < cfg->blocks.count; i++) {
        const Block *block = &cfg->blocks.items[i];
        Node *node = copy_node(copy, i);
        *node =
            (Node){.address = block->address, block->next, block->taken, block->table, block->kind};
        if (block->kind == BLOCK_CODE && block->reached) {
            node->ops = copy_new_ops(copy);
            fill_node(cfg, block, node);
        }
    }
    copy_add_owner(copy, (FrameOwner){cfg->function, cfg->cie, cfg->has_lsda, cfg->lsda});
    VEC_EACH (site, &cfg->sites) {
        VEC_PUSH(&copy->pads, site->pad == NONE ? NONE : cfg->steps.items[site->pad].block);
        VEC_PUSH(&copy->actions, site->action);
    }
    VEC_EACH (table, &cfg->tables) {
        Clone clone = {.table = table};
        VEC_APPEND(&clone.entries, table->blocks.items, table->blocks.count);
        VEC_ZEROED(&clone.counts, table->blocks.count);
        VEC_PUSH(&copy->clones, clone);
    }
    VEC_EACH (jump, &cfg->jumps)
        if (jump->table != NONE)
            copy_node(copy, cfg->tables.items[jump->table].hub)->leaving =
                place_of_step(&cfg->steps.items[jump->step]);
}

void copy_deinit(Copy *copy)
{
    clear(copy);
    VEC_EACH (ops, &copy->spare_ops)
        VEC_FREE(ops);
    VEC_FREE(&copy->spare_ops);
    VEC_FREE(&copy->nodes);
    VEC_FREE(&copy->clones);
    VEC_FREE(&copy->pads);
    VEC_FREE(&copy->order);
    VEC_FREE(&copy->inlined);
    VEC_FREE(&copy->owners);
    VEC_FREE(&copy->actions);
}

uint32_t copy_add_node(Copy *copy, Place start, uint32_t next)
{
    VEC_PUSH(&copy->nodes, {copy_new_ops(copy), .next = next, .taken = NONE, .table = NONE,
                            .start = start, .leaving = start});
    return (uint32_t)copy->nodes.count - 1;
}

uint32_t copy_split_node(Copy *copy, uint32_t index, size_t at)
{
    Node tail = *copy_node(copy, index);
    const Op *moved = tail.ops.items + at;
    size_t count = tail.ops.count - at;
    tail.ops = copy_new_ops(copy);
    VEC_APPEND(&tail.ops, moved, count);
    tail.start = moved->place;
    tail.alignment = 0;
    VEC_PUSH(&copy->nodes, tail);

    Node *head = copy_node(copy, index);
    head->ops.count = at;
    head->next = (uint32_t)copy->nodes.count - 1;
    head->next_count = head->count;
    head->taken = NONE;
    head->taken_count = 0;
    head->rigid = NULL;
    return head->next;
}

uint32_t copy_split_after(Copy *copy, uint32_t index, size_t at)
{
    const Node *node = copy_node(copy, index);
    if (at + 1 < node->ops.count)
        return copy_split_node(copy, index, at + 1);
    // A call leaves the frame as it found it, so the call's own place serves for what follows.
    uint32_t after = copy_split_node(copy, index, at);
    VEC_PUSH(&copy_node(copy, index)->ops, VEC_POP(&copy_node(copy, after)->ops));
    return after;
}

Place copy_edge_place(const Copy *copy, const Node *from, bool taken)
{
    const Node *to = copy_node(copy, taken ? from->taken : from->next);
    if (to->kind == BLOCK_CODE)
        return to->start;
    return taken ? from->branch : from->leaving;
}

size_t node_find_op(const Node *node, uint64_t origin)
{
    size_t at = node->ops.count - 1;
    while (node->ops.items[at].place.origin != origin || node->ops.items[at].role != ROLE_COPIED)
        at--;
    return at;
}

void node_insert_op(Node *node, size_t at, Op op)
{
    VEC_PUSH(&node->ops, op);
    memmove(node->ops.items + at + 1, node->ops.items + at, (node->ops.count - 1 - at) * sizeof op);
    node->ops.items[at] = op;
}

uint32_t node_size(const Node *node)
{
    uint32_t size = node->taken == NONE ? 0 : SHORT_JUMP_BYTES;
    VEC_EACH (op, &node->ops)
        size += op->code.size;
    return size;
}

void probe_add_ref(Probe *probe, Code code, RefKind kind, uint64_t target)
{
    Node *node = copy_node(probe->copy, probe->node);
    Ref ref = {target, .kind = code.field_at ? kind : REF_NONE, .has_base = code.is_absolute};
    VEC_PUSH(&node->ops, op_of_code(probe->copy, code, ROLE_PROBE, ref, probe->place));
    probe->place.pushed += code.pushes;
}

void probe_add(Probe *probe, Code code)
{
    probe_add_ref(probe, code, REF_NONE, 0);
}

Probe probe_branch(Probe *probe, uint8_t condition)
{
    Copy *copy = probe->copy;
    uint32_t onward = copy_add_node(copy, probe->place, copy_node(copy, probe->node)->next);
    uint32_t aside = copy_add_node(copy, probe->place, NONE);
    Node *node = copy_node(copy, probe->node);
    node->condition = condition;
    node->branch_role = ROLE_PROBE;
    node->branch = probe->place;
    node->taken = aside;
    node->next = onward;
    copy_node(copy, onward)->count = copy_node(copy, onward)->next_count = node->count;
    node->next_count = node->count;
    probe->node = onward;
    return (Probe){copy, aside, probe->place};
}

void node_successors(const Copy *copy, const Node *node, U32Vec *out)
{
    if (node->next != NONE)
        VEC_PUSH(out, node->next);
    if (node->taken != NONE)
        VEC_PUSH(out, node->taken);
    if (node->kind == BLOCK_HUB) {
        const U32Vec *entries = &copy->clones.items[node->table].entries;
        VEC_APPEND(out, entries->items, entries->count);
    }
}

void copy_drop_unreached(Copy *copy)
{
    bool *reached = xcalloc(copy->nodes.count, sizeof(bool));
    U32Vec pending = {0};
    VEC_PUSH(&pending, copy->outer_entry);
    VEC_PUSH(&pending, copy->entry);
    while (pending.count) {
        uint32_t index = VEC_POP(&pending);
        if (reached[index])
            continue;
        reached[index] = true;
        const Node *node = copy_node(copy, index);
        node_successors(copy, node, &pending);
        for (size_t i = 0; (copy->pads.count || copy->inlined.count) && i < node->ops.count; i++) {
            const Op *op = &node->ops.items[i];
            if (op_pad(copy, op) != NONE)
                VEC_PUSH(&pending, op_pad(copy, op));
            if (op->ref.kind == REF_RETURN)
                VEC_PUSH(&pending, (uint32_t)op->ref.target);
        }
    }
    size_t kept = 0;
    VEC_EACH (index, &copy->order)
        if (reached[*index] && copy_node(copy, *index)->kind == BLOCK_CODE)
            copy->order.items[kept++] = *index;
    copy->order.count = kept;
    VEC_FREE(&pending);
    free(reached);
}
