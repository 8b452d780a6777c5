// Follows a jump through a cloned table, or a map of labels, to each of its targets.
#include "rewrite/verify/checker.h"

void index_tables(CopyChecker *c)
{
    const TableImage *tables = c->image->tables.items;
    c->label_map = NULL;
    c->clones.count = 0;
    VEC_EACH (table, &c->image->tables) {
        if (table->count && table->kind == TABLE_LABELS)
            c->label_map = table;
        else if (table->count)
            VEC_PUSH(&c->clones, {table->piece.address - table->address, table - tables});
    }
    VEC_SORT(&c->clones, compare_by_key);
    VEC_ZEROED(&c->tables_seen, c->image->tables.count);
}

// The clone is as far from the table as the new displacement is from the old.
const char *check_table_load(CopyChecker *c, const Insn *old, const Insn *now)
{
    const Form *a = &old->form;
    const Form *b = &now->form;
    uint64_t distance = (uint64_t)(insn_displacement(now) - insn_displacement(old));
    size_t at = VEC_LOWER_BOUND(&c->clones, distance);
    bool found = at < c->clones.count && c->clones.items[at].distance == distance;
    c->clone = found ? &c->clones.items[at] : NULL;
    if (!c->clone || a->base != b->base || a->index != b->index || a->scale != b->scale)
        return "a load from the wrong table";
    if (a->flow != FLOW_JUMP_INDIRECT && a->dst != b->dst)
        return "a load into the wrong register";
    return NULL;
}

static void follow_table(CopyChecker *c, const TableImage *table, int32_t pushed)
{
    bool *seen = &c->tables_seen.items[table - c->image->tables.items];
    bool is_wide = table->kind == TABLE_ADDRESSES || table->kind == TABLE_POINTERS;
    Cursor old = elf_bytes_at(&c->program->elf, table->address);
    Cursor now = elf_bytes_at(&c->verifier->elf, table->piece.address);
    for (uint32_t i = 0; !*seen && i < table->count; i++) {
        uint64_t entry = (uint64_t)cursor_int(&now, is_wide ? WORD_BYTES : 4);
        if (table->kind == TABLE_LABELS) {
            if (entry)
                VEC_PUSH(&c->pending,
                         {table->address + i, table->piece.address + entry, .pushed = pushed});
            continue;
        }
        uint64_t target = is_wide ? program_pointer_at(c->program, table->address + i * WORD_BYTES)
                                  : table->base + (uint64_t)cursor_int(&old, 4);
        VEC_PUSH(&c->pending, {target, table->base + entry, .pushed = pushed});
    }
    *seen = true;
}

// Neighbouring tables often have neighbouring clones, and the distance cannot tell them apart.
static void follow_clones(CopyChecker *c, int32_t pushed)
{
    for (const CloneDistance *clone = c->clone;
         clone <= &VEC_LAST(&c->clones) && clone->distance == c->clone->distance &&
         !c->tables_seen.items[clone->table];
         clone++)
        follow_table(c, &c->image->tables.items[clone->table], pushed);
}

const char *check_dispatch(CopyChecker *c, Role role, const Insn *old, const Insn *now, Pair pair)
{
    if (old->form.flow != FLOW_JUMP_INDIRECT || now->form.flow != FLOW_JUMP_INDIRECT)
        return "a misplaced indirect jump";
    if (role == ROLE_LABEL_JUMP) {
        if (!c->label_map)
            return "a jump through no table";
        follow_table(c, c->label_map, pair.pushed);
        return NULL;
    }
    if (now->form.src == REG_NONE) {
        const char *problem = check_table_load(c, old, now);
        if (problem)
            return problem;
    }
    if (!c->clone)
        return "a jump through no table";
    follow_clones(c, pair.pushed);
    return NULL;
}
