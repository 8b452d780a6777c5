// Finds where code takes the first cell off a list, as allocators do with their free lists:
//
//     cell = *head;  ...  *head = cell->next;
//
// The next to do so must wait for the new first cell, which may have lain unused for long. So that
// is prefetched. A prefetch cannot fault, so a wrong guess costs only time.
#include "rewrite/passes/passes.h"

enum {
    MAX_POP_STEPS = 24
};

typedef struct {
    Op head;       // the load from it
    RegSet cells;  // hold the first cell
    RegSet links;  // hold something that was read from it
} Pop;

static int64_t displacement_of(const Op *op)
{
    if (op->form.traits & INSN_PC_RELATIVE)
        return (int64_t)op->ref.target;
    return insn_displacement(&(Insn){.bytes = op->code.bytes, .form = op->form});
}

static bool have_one_operand(const Op *a, const Op *b)
{
    return a->form.base == b->form.base && a->form.index == b->form.index &&
           displacement_of(a) == displacement_of(b);
}

static bool may_load_head(const Op *op)
{
    const Form *form = &op->form;
    return form->operation == DOES_MOVE && form->width == WORD_BYTES &&
           form->traits & INSN_USES_MEMORY && form->base != REG_STACK;
}

static bool ends_pop(const Pop *pop, const Op *op)
{
    return op->form.operation == DOES_STORE && pop->links & reg_bit(op->form.src) &&
           have_one_operand(&pop->head, op);
}

// A link may be scrambled, as glibc's are.
static void follow_values(Pop *pop, const Form *form)
{
    bool loads = form->traits & INSN_USES_MEMORY;
    bool gives_link = loads ? pop->cells & reg_bit(form->base) : pop->links & form->reads;
    bool gives_cell = form->operation == DOES_MOVE && pop->cells & reg_bit(form->src);
    pop->links = (pop->links & ~form->writes) | (gives_link ? form->writes & REGS_GENERAL : 0);
    pop->cells = (pop->cells & ~form->writes) | (gives_cell ? reg_bit(form->dst) : 0);
}

static Node *likely_successor(const Copy *copy, const Node *node)
{
    uint32_t to = node->taken_count > node->next_count ? node->taken : node->next;
    return to != NONE && copy_node(copy, to)->kind == BLOCK_CODE ? copy_node(copy, to) : NULL;
}

static void add_prefetch(const Copy *copy, Node *node, size_t at)
{
    const Op *store = &node->ops.items[at];
    if (at == 0 || store[-1].form.operation != DOES_PREFETCH)
        node_insert_op(
            node, at,
            op_of_code(copy, code_prefetch(store->form.src), ROLE_PROBE, (Ref){0}, store->place));
}

static void follow_pop(const Copy *copy, Node *node, size_t at)
{
    Pop pop = {node->ops.items[at], .cells = reg_bit(node->ops.items[at].form.dst)};
    at++;
    for (int steps = 0; node && steps < MAX_POP_STEPS; steps++) {
        if (at == node->ops.count) {
            node = likely_successor(copy, node);
            at = 0;
        } else if (ends_pop(&pop, &node->ops.items[at])) {
            add_prefetch(copy, node, at);
            return;
        } else if (node->ops.items[at].form.flow > FLOW_NOP) {
            return;
        } else {
            follow_values(&pop, &node->ops.items[at++].form);
        }
    }
}

void prefetch_lists(Copy *copy, const Heat *heat)
{
    VEC_EACH (node, &copy->nodes)
        for (size_t at = 0; node->count >= heat->warm_count && at < node->ops.count; at++)
            if (may_load_head(&node->ops.items[at]))
                follow_pop(copy, node, at);
}
