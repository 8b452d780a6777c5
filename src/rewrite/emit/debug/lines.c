// Translates line tables. A row goes to every place that stands for its code.
#include "base/sort.h"
#include "dwarf/debug_line.h"
#include "rewrite/emit/debug/translation.h"

typedef struct {
    LineRow row;
    uint64_t end;
} PlacedRow;

typedef struct {
    Translation *all;
    LineTable table;
    LineSequence old, new;
    VEC(PlacedRow) placed;
    bool marks_prologues;  // the old sequence does
    bool ends_prologue;    // the rows that come next do
} Lines;

// The rows at one address.
typedef struct {
    const LineRow *first, *last;
} RowGroup;

static void place_row(Lines *lines, LineRow row, const Mapped *at, uint8_t flags)
{
    row.address = at->start;
    row.flags = flags;
    VEC_PUSH(&lines->placed, {row, at->end});
}

static void place_group(Lines *lines, RowGroup group, const Mapped *at, bool is_start)
{
    StretchKind kind = at->stretch->kind;
    if (is_start && kind & (STRETCH_KEPT | STRETCH_FALLBACK | STRETCH_COPY)) {
        uint8_t added = lines->ends_prologue && kind == STRETCH_COPY ? LINE_PROLOGUE_END : 0;
        for (const LineRow *row = group.first; row <= group.last; row++)
            place_row(lines, *row, at, row->flags | added);
        return;
    }
    place_row(lines, *group.last, at, 0);
    // Two rows at an entry tell gdb that there is no prologue. Otherwise `step` would wait for the
    // program at the end of the old one.
    if (kind == STRETCH_ENTRY)
        place_row(lines, *group.last, at, 0);
}

// gcc leaves it to gdb to find a prologue's end, from its instructions and its line. That fails
// once the prologue is in pieces.
static bool is_broken_prologue(const Lines *lines, RowGroup group)
{
    const Image *image = output_image_at(lines->all->map.output, group.first->address);
    if (!image || lines->marks_prologues || group.first != group.last)
        return false;
    bool is_broken = false;
    VEC_EACH (at, &lines->all->mapped) {
        // With a branch in it, the next row may be one that not every call reaches.
        if (at->stretch->kind == STRETCH_COPY && !at->stretch->is_exact)
            return false;
        is_broken |= at->stretch->kind == STRETCH_COPY &&
                     (at->start != image_entry(image) || at->end > at->start + at->stretch->size);
    }
    return is_broken;
}

static void translate_group(Lines *lines, RowGroup group, uint64_t end)
{
    Translation *all = lines->all;
    all->mapped.count = 0;
    map_range(&all->map, (Range){group.first->address, end}, STRETCHES_OF_SOURCE, &all->mapped);
    if (!spend(all, all->mapped.count * (uint64_t)(group.last - group.first + 1)))
        return;
    // The row's first instruction may be one that the copy dropped.
    uint64_t first_copied = UINT64_MAX;
    VEC_EACH (at, &all->mapped) {
        if (at->stretch->kind == STRETCH_COPY)
            first_copied = MIN(first_copied, at->origin);
        uint64_t start = at->stretch->kind == STRETCH_COPY ? first_copied : group.first->address;
        place_group(lines, group, at, at->origin == start);
    }
    lines->ends_prologue = is_broken_prologue(lines, group);
}

static void place_sequence(Lines *lines)
{
    const LineSequence *old = &lines->old;
    lines->marks_prologues = lines->ends_prologue = false;
    VEC_EACH (row, &old->rows)
        lines->marks_prologues |= (row->flags & LINE_PROLOGUE_END) != 0;
    const LineRow *first = old->rows.items;
    VEC_EACH (row, &old->rows) {
        bool is_last = row == &VEC_LAST(&old->rows);
        uint64_t end = is_last ? old->end : row[1].address;
        if (is_last || end != row->address) {
            translate_group(lines, (RowGroup){first, row}, end);
            first = row + 1;
        }
    }
}

// gdb ignores a row that repeats a line with discriminators, and would lose the statement.
static void reveal_statement(LineSequence *sequence, LineRow *statement)
{
    for (size_t i = sequence->rows.count; i-- > 0;) {
        LineRow *before = &sequence->rows.items[i];
        if (before->line != statement->line || before->flags & LINE_STATEMENT)
            return;
        before->discriminator = statement->discriminator = 0;
    }
}

static void write_placed(Lines *lines)
{
    LineSequence *new = &lines->new;
    VEC_SORT_BY_KEY(&lines->placed);
    VEC_EACH (placed, &lines->placed) {
        if (placed->row.flags & LINE_STATEMENT &&
            placed->row.address >= lines->all->map.output->code.start)
            reveal_statement(new, &placed->row);
        VEC_PUSH(&new->rows, placed->row);
        new->end = placed->end;
        if (placed == &VEC_LAST(&lines->placed) || placed[1].row.address > placed->end) {
            line_sequence_write(&lines->all->new[DEBUG_LINE], &lines->table, new);
            new->rows.count = 0;
        }
    }
    lines->placed.count = 0;
}

static void translate_table(Lines *lines)
{
    Translation *all = lines->all;
    LineTable *table = &lines->table;
    Buffer *out = &all->new[DEBUG_LINE];
    size_t start = debug_start_contribution(out, table->offset_size);
    buffer_bytes(out, table->header.data, table->header.size);
    while (cursor_left(&table->program) && !all->failed) {
        all->failed = !line_sequence_read(table, &lines->old);
        if (lines->old.rows.count && map_is_code(&all->map, lines->old.rows.items[0].address)) {
            place_sequence(lines);
            write_placed(lines);
        }
    }
    debug_finish_contribution(out, start, table->offset_size);
}

void translate_lines(Translation *all)
{
    Lines lines = {.all = all};
    Cursor in = all->old.bytes[DEBUG_LINE];
    while (cursor_left(&in) && !all->failed) {
        *map_at(&all->line_tables, in.at) = all->new[DEBUG_LINE].count;
        all->failed = !line_table_read(&in, &lines.table);
        if (!all->failed)
            translate_table(&lines);
    }
    VEC_FREE(&lines.old.rows);
    VEC_FREE(&lines.new.rows);
    VEC_FREE(&lines.placed);
}
