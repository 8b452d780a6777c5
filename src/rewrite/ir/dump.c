#include "arch/listing.h"
#include "rewrite/ir/flow.h"
#include "text/names.h"

#include <inttypes.h>

static void write_registers(Buffer *out, const char *label, RegSet regs)
{
    for (bool is_first = true; regs; regs &= regs - 1, is_first = false)
        buffer_format(out, "%s%s", is_first ? label : ",", register_name(__builtin_ctz(regs)));
}

static void write_address(Buffer *out, const Program *program, uint64_t address)
{
    const Function *function = program_function_starting(program, address);
    char *name =
        function ? display_name(function->symbol, address) : xformat("0x%" PRIx64, address);
    buffer_format(out, "%s", name);
    free(name);
}

static void write_ref(Buffer *out, const Program *program, Ref ref)
{
    if (ref.kind == REF_TABLE || ref.kind == REF_RETURN) {
        buffer_format(out, " to=%s%" PRIu64, ref.kind == REF_TABLE ? "table" : "n", ref.target);
    } else if (ref.kind != REF_NONE) {
        buffer_format(out, " to=");
        write_address(out, program, ref.target);
    }
}

static void write_op(Buffer *out, const Copy *copy, const Op *op)
{
    Code code = op->code;
    if (code.field_at)
        store_uint(code.bytes + code.field_at, 0, 4);
    char text[MAX_INSN_TEXT];
    format_instruction(code.bytes, code.size, -(uint64_t)code.size, false, text);
    buffer_format(out, "  %8" PRIx64 " %c %-36s ;", op->place.origin, " ~+++"[op->role], text);
    write_ref(out, copy->cfg->program, op->ref);
    write_registers(out, " reads=", op->form.reads);
    write_registers(out, " writes=", op->form.writes);
    if (op->form.traits & (INSN_USES_MEMORY | INSN_WRITES_MEMORY))
        buffer_format(out, op->form.traits & INSN_WRITES_MEMORY ? " stores" : " loads");
    if (op->place.pushed)
        buffer_format(out, " pushed=%d", op->place.pushed);
    if (op_pad(copy, op) != NONE)
        buffer_format(out, " pad=n%u", op_pad(copy, op));
    VEC_PUSH(out, '\n');
}

static void write_edge(Buffer *out, const Copy *copy, const char *label, uint32_t to,
                       uint64_t count)
{
    if (to == NONE)
        return;
    buffer_format(out, "    %s ", label);
    if (copy_node(copy, to)->kind == BLOCK_EXIT)
        write_address(out, copy->cfg->program, copy_node(copy, to)->address);
    else
        buffer_format(out, "n%u", to);
    buffer_format(out, " count=%" PRIu64 "\n", count);
}

static void write_node(Buffer *out, const Copy *copy, uint32_t index, RegSet live)
{
    const Node *node = copy_node(copy, index);
    buffer_format(out, "n%u: count=%" PRIu64 "%s", index, node->count,
                  node->fragment == FRAGMENT_COLD ? " cold" : "");
    if (node->start.inlined) {
        buffer_format(out, " in=");
        write_address(out, copy->cfg->program, copy->inlined.items[node->start.inlined - 1].callee);
    }
    if (node->alignment)
        buffer_format(out, " align=%u", node->alignment);
    write_registers(out, " dead=", REGS_ALL & ~live);
    VEC_PUSH(out, '\n');
    VEC_EACH (op, &node->ops)
        write_op(out, copy, op);
    char text[MAX_INSN_TEXT];
    Code branch = node->rigid ? code_copy(node->rigid) : code_branch(node->condition, true, 0);
    format_instruction(branch.bytes, branch.size, 0, false, text);
    text[strcspn(text, " ")] = 0;
    write_edge(out, copy, text, node->taken, node->taken_count);
    write_edge(out, copy, "next", node->next, node->next_count);
    const Clone *clone = node->kind == BLOCK_HUB ? &copy->clones.items[node->table] : NULL;
    for (size_t i = 0; clone && i < clone->entries.count; i++)
        write_edge(out, copy, "case", clone->entries.items[i], clone->counts.items[i]);
}

void copy_dump(const Copy *copy, Buffer *out)
{
    buffer_format(out, "function ");
    write_address(out, copy->cfg->program, copy->cfg->function->address);
    buffer_format(out, " entry=n%u\n", copy->entry);
    RegSet *live = copy_liveness(copy);
    VEC_EACH (index, &copy->order)
        write_node(out, copy, *index, live[*index]);
    for (uint32_t i = 0; i < copy->nodes.count; i++) {
        const Node *node = copy_node(copy, i);
        if (node->kind == BLOCK_HUB ||
            (!copy->order.count && node->kind == BLOCK_CODE && node->start.origin))
            write_node(out, copy, i, live[i]);
    }
    VEC_PUSH(out, '\n');
    free(live);
}
