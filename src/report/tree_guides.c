#include "report/tree_guides.h"

enum {
    MAX_COLUMNS = 32
};

Guides guides_of(const CostRows *rows)
{
    Guides guides = {rows, .is_last = xcalloc(rows->count + 1, sizeof(bool))};
    bool *has_child = xcalloc(rows->count + 1, sizeof *has_child);
    for (size_t i = rows->count; i-- > 0;) {
        const CostRow *row = &rows->items[i];
        bool *seen = &has_child[row->parent == NONE ? rows->count : row->parent];
        guides.is_last[i] = !*seen;
        *seen = true;
        guides.is_compact |= row->depth > MAX_COLUMNS;
    }
    free(has_child);
    return guides;
}

static bool has_column(const Guides *guides, uint32_t row)
{
    uint32_t parent = guides->rows->items[row].parent;
    if (!guides->is_compact)
        return parent != NONE;
    bool is_first = row == (parent == NONE ? 0 : parent + 1);
    return !is_first || !guides->is_last[row];
}

void write_guide(Buffer *out, Guides *guides, uint32_t row)
{
    const CostRow *rows = guides->rows->items;
    U32Vec *columns = &guides->columns;
    while (columns->count && rows[VEC_LAST(columns)].depth >= rows[row].depth)
        columns->count--;
    if (has_column(guides, row))
        VEC_PUSH(columns, row);
    size_t first = columns->count > MAX_COLUMNS ? columns->count - MAX_COLUMNS : 0;
    buffer_format(out, "%s", first ? "…" : "");
    for (size_t i = first; i < columns->count; i++) {
        bool is_last = guides->is_last[columns->items[i]];
        if (columns->items[i] == row)
            buffer_format(out, "%s", is_last ? "└ " : "├ ");
        else
            buffer_format(out, "%s", is_last ? "  " : "│ ");
    }
}

void guides_deinit(Guides *guides)
{
    free(guides->is_last);
    VEC_FREE(&guides->columns);
}
