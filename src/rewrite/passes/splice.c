#include "rewrite/passes/splice.h"

#include "rewrite/ir/flow.h"
#include "rewrite/passes/scratch.h"

// How the body's numbers become the host's.
typedef struct {
    Copy *host;
    const Copy *body;
    FrameKind frame;
    bool drops_early;  // each way out drops the return address, and not the node that they lead to
    Op call;
    U32Vec rows;
    uint32_t first_node, first_site;
    uint32_t back;  // where the body returns to
    uint16_t context;
} Move;

bool is_ordinary_callee(const Program *program, uint64_t address)
{
    const Part *part = program_part_at(program, address);
    return program_stub(program, address) ||
           (program_function_starting(program, address) && !(part->marks & PART_WORKS_ON_RETURN));
}

// The body's own tail call through a pointer that the op is, or NULL.
static const Insn *tail_jump_of(const Copy *body, const Op *op)
{
    bool is_one = op->form.flow == FLOW_JUMP_INDIRECT && !op->place.inlined;
    return is_one ? &body->cfg->steps.items[cfg_step_at(body->cfg, op->place.origin)].insn : NULL;
}

static uint32_t add_counted_node(Copy *host, Place place, uint32_t next, uint64_t count)
{
    uint32_t index = copy_add_node(host, place, next);
    copy_node(host, index)->count = copy_node(host, index)->next_count = count;
    return index;
}

static Place moved_place(const Move *move, Place place)
{
    place.inlined += move->context;
    if (move->frame == FRAME_NONE)
        return (Place){place.origin, move->call.place.row, move->call.place.site, 0, place.inlined};
    place.row = move->rows.items[place.row];
    place.site += place.site == NONE ? 0 : move->first_site;
    return place;
}

// Returns a node that drops the return address, and goes back to the host.
static uint32_t add_way_out(const Move *move, Place place, uint64_t count)
{
    Probe probe = {move->host, add_counted_node(move->host, place, move->back, count), place};
    if (move->drops_early)
        probe_add(&probe, code_grow_stack(-CALL_PUSH_BYTES));
    return probe.node;
}

static bool is_tail_call(const Copy *body, const Node *from, bool taken)
{
    uint32_t to = taken ? from->taken : from->next;
    Place place = taken ? from->branch : from->leaving;
    return from->kind == BLOCK_CODE && from->start.origin && to != NONE &&
           copy_node(body, to)->kind == BLOCK_EXIT && !place.inlined &&
           row_has_no_frame(&body->cfg->cfi.rows.items[place.row]) &&
           is_ordinary_callee(body->cfg->program, copy_node(body, to)->address);
}

static bool leaves_by_jump(const Copy *body, const Node *from, bool taken)
{
    uint32_t to = taken ? from->taken : from->next;
    // A call at the very end does not return, whatever its block's count.
    if (from->taken == NONE && from->ops.count && VEC_LAST(&from->ops).form.flow >= FLOW_STOP &&
        VEC_LAST(&from->ops).place.origin == from->leaving.origin)
        return false;
    return (taken ? from->taken_count : from->next_count) && to != NONE &&
           copy_node(body, to)->kind == BLOCK_EXIT && !is_tail_call(body, from, taken);
}

// The return that follows would be mispredicted, and so would those of all its callers.
static bool was_seen_leaving(const Copy *body)
{
    VEC_EACH (node, &body->nodes)
        if (leaves_by_jump(body, node, false) || leaves_by_jump(body, node, true))
            return true;
    return false;
}

static bool has_tail_call(const Copy *body)
{
    VEC_EACH (node, &body->nodes)
        if (is_tail_call(body, node, false) || is_tail_call(body, node, true) ||
            (node->ops.count && tail_jump_of(body, &VEC_LAST(&node->ops))))
            return true;
    return false;
}

// A tail call becomes a call, so that the CPU can predict its return.
static uint32_t add_tail_call(const Move *move, Place place, uint64_t count, Code call, Ref ref)
{
    uint32_t way = add_way_out(move, place, count);
    VEC_PUSH(&copy_node(move->host, way)->ops,
             op_of_code(move->host, call, ROLE_CHANGED, ref, move->call.place));
    return way;
}

static uint32_t moved_edge(const Move *move, const Node *from, bool taken)
{
    uint32_t to = taken ? from->taken : from->next;
    if (!is_tail_call(move->body, from, taken))
        return to == NONE ? NONE : move->first_node + to;
    return add_tail_call(move, moved_place(move, taken ? from->branch : from->leaving),
                         taken ? from->taken_count : from->next_count, code_call(),
                         (Ref){copy_node(move->body, to)->address, .kind = REF_CALLEE});
}

static void move_op(const Move *move, Op op, Node *node)
{
    const Insn *jump = tail_jump_of(move->body, &op);
    op.place = moved_place(move, op.place);
    op.ref.target += op.ref.kind == REF_RETURN ? move->first_node : 0;
    if (op.form.flow != FLOW_RETURN && !jump) {
        VEC_PUSH(&node->ops, op);
        return;
    }
    node->next = jump ? add_tail_call(move, op.place, node->count, code_call_operand(jump), op.ref)
                      : add_way_out(move, op.place, node->count);
    node->next_count = node->count;
}

static void move_node(const Move *move, uint32_t index)
{
    const Node *old = copy_node(move->body, index);
    Node node = *old;
    node.ops = copy_node(move->host, move->first_node + index)->ops;
    node.next = node.taken = NONE;
    if (old->kind == BLOCK_CODE && old->start.origin) {
        node.next = moved_edge(move, old, false);
        node.taken = moved_edge(move, old, true);
        node.start = moved_place(move, old->start);
        node.branch = moved_place(move, old->branch);
        node.leaving = moved_place(move, old->leaving);
    }
    VEC_EACH (op, &old->ops)
        move_op(move, *op, &node);
    *copy_node(move->host, move->first_node + index) = node;
}

static void move_body(Move *move)
{
    Copy *host = move->host;
    const Copy *body = move->body;
    VEC_PUSH(&host->inlined, {move->call.place.origin, move->call.ref.target, 0, move->frame});
    move->context = (uint16_t)host->inlined.count;
    VEC_EACH (inner, &body->inlined)
        VEC_PUSH(&host->inlined, {inner->site, inner->callee,
                                  (uint16_t)(move->context + inner->parent), inner->frame});
    VEC_EACH (owner, &body->owners)
        copy_add_owner(host, *owner);
    VEC_EACH (row, &body->cfg->cfi.rows)
        VEC_PUSH(&move->rows, cfi_intern(&host->cfg->cfi, row));
    move->first_site = (uint32_t)host->pads.count;
    move->first_node = (uint32_t)host->nodes.count;
    VEC_EACH (pad, &body->pads)
        VEC_PUSH(&host->pads, *pad == NONE ? NONE : move->first_node + *pad);
    VEC_APPEND(&host->actions, body->actions.items, body->actions.count);
    for (size_t i = 0; i < body->nodes.count; i++)
        copy_add_node(host, move->call.place, NONE);
    for (uint32_t i = 0; i < body->nodes.count; i++)
        move_node(move, i);
    VEC_FREE(&move->rows);
}

// The best is a register that the body overwrites. The ordinary call that a shadow stack needs
// would find that one changed.
static Scratch choose_scratch(const Splice *splice, const Node *node, size_t at)
{
    Scratch scratch = {REG_NONE, at};
    if (splice->frame != FRAME_REAL ||
        (addresses_are_numbers(splice->host) && !splice->has_shadow_stack))
        return scratch;
    if (!splice->has_shadow_stack) {
        RegSet *live = copy_liveness(splice->body);
        scratch.reg =
            pick_register(splice->host, node->ops.items[at].place, ~live[splice->body->entry]);
        free(live);
    }
    return scratch.reg != REG_NONE ? scratch : find_scratch(splice->host, node, at, 0, true);
}

// A shadow stack would lack the pushed address, so under one the ordinary call is made. The node
// `set_up` ends with that call.
static void test_for_shadow_stack(Probe *probe, Reg scratch, uint32_t set_up)
{
    Reg reg = scratch == REG_NONE ? probe->copy->cfg->spare[0] : scratch;
    Code three[3];
    code_test_shadow_stack(reg, three);
    if (scratch == REG_NONE)
        probe_add(probe, code_push(reg));
    for (size_t i = 0; i < COUNT_OF(three); i++)
        probe_add(probe, three[i]);
    if (scratch == REG_NONE)
        probe_add(probe, code_pop(reg));
    Node *ordinary = copy_node(probe->copy, probe_branch(probe, IF_NOT_EQUAL).node);
    const Node *call = copy_node(probe->copy, set_up);
    VEC_APPEND(&ordinary->ops, call->ops.items, call->ops.count);
    ordinary->next = call->next;
}

static void push_return_address(Probe *probe, Reg scratch, uint32_t back)
{
    if (addresses_are_numbers(probe->copy)) {
        probe_add_ref(probe, code_push_number(), REF_RETURN, back);
        return;
    }
    Reg reg = scratch == REG_NONE ? probe->copy->cfg->spare[0] : scratch;
    if (scratch == REG_NONE)
        probe_add(probe, code_store_stack(reg, -2 * WORD_BYTES));
    probe_add_ref(probe, code_load_address(reg), REF_RETURN, back);
    probe_add(probe, code_push(reg));
    if (scratch == REG_NONE)
        probe_add(probe, code_load_stack(reg, -WORD_BYTES));
}

uint32_t splice_body(const Splice *splice, uint32_t index, size_t at)
{
    Copy *host = splice->host;
    const Node *node = copy_node(host, index);
    Move move = {host, splice->body, splice->frame, .call = node->ops.items[at]};
    bool is_guarded = splice->frame == FRAME_REAL && splice->has_shadow_stack;
    if (was_seen_leaving(splice->body) || (is_guarded && op_needs_flags(host, &move.call)))
        return NONE;
    uint64_t runs = node->count;
    Scratch scratch = choose_scratch(splice, node, at);
    uint32_t set_up = copy_split_node(host, index, scratch.at);
    move.back = copy_split_after(host, set_up, at - scratch.at);
    Probe probe = {host, index, copy_node(host, set_up)->start};
    if (is_guarded)
        test_for_shadow_stack(&probe, scratch.reg, set_up);
    if (splice->frame != FRAME_NONE) {
        bool is_real = splice->frame == FRAME_REAL;
        move.drops_early = is_real && (host->is_debugged || has_tail_call(splice->body));
        Code last = is_real && !move.drops_early ? code_grow_stack(-CALL_PUSH_BYTES)
                                                 : code_nop(MIN_CALL_BYTES);
        move.back = add_counted_node(host, move.call.place, move.back, runs);
        VEC_PUSH(&copy_node(host, move.back)->ops,
                 op_of_code(host, last, ROLE_RETURN, (Ref){0}, move.call.place));
    }
    if (splice->frame == FRAME_REAL)
        push_return_address(&probe, scratch.reg, move.back);
    move_body(&move);
    copy_node(host, set_up)->ops.count--;
    copy_node(host, set_up)->next = move.first_node + splice->body->entry;
    return (uint32_t)scratch.at;
}
