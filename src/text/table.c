#include "text/table.h"

#include "text/json.h"

#include <inttypes.h>
#include <math.h>

Table table_of(const Column *columns, size_t count)
{
    Table table = {.has_columns = true};
    VEC_APPEND(&table.columns, columns, count);
    return table;
}

static Cell copy_cell(CellKind kind, Cell cell)
{
    return kind == CELL_TEXT && cell.text ? (Cell){.text = xstrdup(cell.text)} : cell;
}

static void free_cell(CellKind kind, Cell cell)
{
    if (kind == CELL_TEXT)
        free((char *)cell.text);
}

void table_add_row(Table *table, const Cell *cells)
{
    for (size_t i = 0; i < table->columns.count; i++)
        VEC_PUSH(&table->cells, copy_cell(table->columns.items[i].kind, cells[i]));
}

void table_put(Table *table, const char *key, const char *title, CellKind kind, Cell cell)
{
    if (!table->has_columns)
        VEC_PUSH(&table->columns, (Column){key, title, kind});
    VEC_PUSH(&table->cells, copy_cell(kind, cell));
}

void table_put_count(Table *table, const char *key, const char *title, uint64_t count)
{
    table_put(table, key, title, CELL_MAYBE, (Cell){.number = count});
}

void table_put_text(Table *table, const char *key, const char *title, const char *text)
{
    table_put(table, key, title, CELL_TEXT, (Cell){.text = text});
}

void table_add_figure(Table *table, const char *key, CellKind kind, Cell cell)
{
    VEC_PUSH(&table->figures, (Figure){key, kind, copy_cell(kind, cell)});
}

void table_deinit(Table *table)
{
    for (size_t i = 0; i < table->cells.count; i++)
        free_cell(table->columns.items[i % table->columns.count].kind, table->cells.items[i]);
    VEC_EACH (figure, &table->figures)
        free_cell(figure->kind, figure->cell);
    error_destroy(table->failure);
    table->failure = NULL;
    VEC_FREE(&table->columns);
    VEC_FREE(&table->cells);
    VEC_FREE(&table->figures);
}

static bool is_unknown(CellKind kind, Cell cell)
{
    if (kind == CELL_MAYBE)
        return cell.number == NO_NUMBER;
    bool is_whole =
        kind == CELL_COUNT || kind == CELL_SIZE || kind == CELL_ADDRESS || kind == CELL_FLAG;
    return !is_whole && !isfinite(cell.real);
}

static void write_text_cell(Buffer *out, CellKind kind, Cell cell)
{
    if (kind == CELL_TEXT)
        write_printable(out, cell.text ? cell.text : "-");
    else if (is_unknown(kind, cell))
        VEC_PUSH(out, '-');
    else if (kind == CELL_COUNT || kind == CELL_MAYBE)
        write_count(out, cell.number);
    else if (kind == CELL_SIZE)
        write_size(out, cell.number);
    else if (kind == CELL_ADDRESS)
        buffer_format(out, "0x%" PRIx64, cell.number);
    else if (kind == CELL_FLAG)
        buffer_format(out, "%s", cell.number ? "yes" : "no");
    else if (kind == CELL_SHARE)
        buffer_format(out, "%.1f%%", cell.real * 100);
    else if (kind == CELL_CHANGE)
        buffer_format(out, "%+.0f%%", (cell.real - 1) * 100);
    else if (kind == CELL_MARGIN)
        buffer_format(out, "±%.1f", cell.real * 100);
    else if (kind == CELL_SHIFT)
        buffer_format(out, "%+.1f%%", cell.real * 100);
    else if (kind == CELL_TIME)
        write_nanoseconds(out, cell.real);
    else
        buffer_format(out, "%.3f", cell.real);
}

// Puts one cell in `text` and returns its width. Line 0 holds the titles.
static size_t render(const Table *table, size_t line, size_t index, Buffer *text)
{
    const Column *column = &table->columns.items[index];
    text->count = 0;
    if (line == 0)
        write_printable(text, column->title);
    else
        write_text_cell(text, column->kind,
                        table->cells.items[(line - 1) * table->columns.count + index]);
    return columns_of(text);
}

static void write_line(const Table *table, size_t line, const size_t *widths, Buffer *out)
{
    Buffer text = {0};
    size_t gap = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!table->columns.items[i].title)
            continue;
        size_t spare = widths[i] - render(table, line, i, &text);
        bool to_left = table->columns.items[i].kind == CELL_TEXT;
        gap += to_left ? 0 : spare;
        if (text.count) {
            buffer_fill(out, ' ', gap);
            buffer_bytes(out, text.items, text.count);
            gap = 0;
        }
        gap += 2 + (to_left ? spare : 0);
    }
    VEC_PUSH(out, '\n');
    VEC_FREE(&text);
}

void table_write_text(const Table *table, Buffer *out)
{
    if (!table->cells.count)
        return;
    size_t lines = 1 + table->cells.count / table->columns.count;
    size_t *widths = xcalloc(table->columns.count, sizeof *widths);
    Buffer text = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        for (size_t line = 0; table->columns.items[i].title && line < lines; line++) {
            size_t width = render(table, line, i, &text);
            widths[i] = MAX(widths[i], width);
        }
    }
    for (size_t line = 0; line < lines; line++)
        write_line(table, line, widths, out);
    VEC_FREE(&text);
    free(widths);
}

static void write_member(Buffer *out, const char *key, CellKind kind, Cell cell)
{
    if (kind == CELL_TEXT)
        json_text(out, key, cell.text);
    else if (kind == CELL_COUNT || kind == CELL_SIZE)
        json_count(out, key, cell.number);
    else if (kind == CELL_MAYBE)
        json_maybe(out, key, cell.number);
    else if (kind == CELL_ADDRESS)
        json_address(out, key, cell.number);
    else if (kind == CELL_FLAG)
        json_flag(out, key, cell.number);
    else
        json_rounded(out, key, cell.real, 6);
}

void table_end_json(const Table *table, Buffer *out)
{
    json_close_rows(out);
    VEC_EACH (figure, &table->figures) {
        json_break(out, 0);
        write_member(out, figure->key, figure->kind, figure->cell);
    }
    json_end(out);
}

static void write_json_rows(const Table *table, Buffer *out)
{
    for (size_t at = 0; at < table->cells.count;) {
        json_open_row(out);
        VEC_EACH (column, &table->columns) {
            if (column->key)
                write_member(out, column->key, column->kind, table->cells.items[at]);
            at++;
        }
        json_close(out, '}');
    }
}

void table_end_row(Table *table)
{
    if (table->outlet && !table->failure) {
        if (!table->has_columns)
            json_open_rows(table->outlet->out);
        write_json_rows(table, table->outlet->out);
        table->failure = outlet_relieve(table->outlet);
    }
    while (table->outlet && table->cells.count) {
        table->cells.count--;
        free_cell(table->columns.items[table->cells.count].kind,
                  table->cells.items[table->cells.count]);
    }
    table->has_columns = true;
}

void table_write_json(const Table *table, Buffer *out)
{
    if (!table->outlet || !table->has_columns)
        json_open_rows(out);
    write_json_rows(table, out);
    table_end_json(table, out);
}
