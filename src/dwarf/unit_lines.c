#include "dwarf/unit_lines.h"

enum {
    MAX_READS_OF_TABLES = 32
};

// Before DWARF 5, number 0 is left out of both lists.
static void read_old_lists(Cursor *in, UnitLines *lines)
{
    VEC_PUSH(&lines->folders, {.name = NULL});
    VEC_PUSH(&lines->files, {.name = NULL});
    for (const char *name; *(name = cursor_string(in));)
        VEC_PUSH(&lines->folders, {.name = name});
    for (const char *name; *(name = cursor_string(in));) {
        VEC_PUSH(&lines->files, {name, .folder = cursor_uleb(in)});
        cursor_uleb(in);  // its time and size
        cursor_uleb(in);
    }
}

static void read_list(const SourceUnit *unit, Cursor *in, LineFiles *list)
{
    Attribute columns[UINT8_MAX];
    size_t column_count = cursor_uint(in, 1);
    for (size_t i = 0; i < column_count; i++) {
        columns[i] = (Attribute){.name = (uint32_t)cursor_uleb(in)};
        columns[i].form = (uint32_t)cursor_uleb(in);
    }
    uint64_t count = cursor_uleb(in);
    in->failed |= count > cursor_left(in);
    while (count-- > 0 && !in->failed) {
        LineFile file = {0};
        for (size_t i = 0; i < column_count && !in->failed; i++) {
            Attribute cell = columns[i];
            if (!attribute_read(&unit->unit, in, &cell))
                in->failed = true;
            else if (cell.name == DW_LNCT_path)
                file.name = attribute_string(unit, &cell);
            else if (cell.name == DW_LNCT_directory_index)
                file.folder = cell.value;
        }
        VEC_PUSH(list, file);
    }
}

static bool read_header(const SourceUnit *unit, UnitLines *lines)
{
    Cursor section = unit->file->sections.bytes[DEBUG_LINE];
    cursor_seek(&section, unit->line_table);
    LineTable *table = &lines->table;
    if (!line_table_read(&section, table))
        return false;
    Cursor in = table->header;
    uint64_t version = cursor_uint(&in, 2);
    cursor_seek(&in, (size_t)(table->operand_counts - in.data) + table->opcode_base - 1);
    if (version < 5) {
        read_old_lists(&in, lines);
    } else {
        // The assembler writes the table, and may choose other sizes than the compiler did.
        SourceUnit reader = *unit;
        reader.unit.offset_size = table->offset_size;
        read_list(&reader, &in, &lines->folders);
        read_list(&reader, &in, &lines->files);
    }
    return !in.failed;
}

UnitLines *unit_files(SourceUnit *unit)
{
    if (unit->skeleton)
        unit = unit->skeleton;
    if (!unit->lines) {
        unit->lines = xcalloc(1, sizeof *unit->lines);
        unit->lines->is_damaged =
            unit->line_table != NO_LINE_TABLE && !read_header(unit, unit->lines);
    }
    return unit->lines;
}

static void keep_sequence(const SourceUnit *unit, const LineSequence *read, UnitLines *lines)
{
    if (read->rows.count == 0 || !span_at(unit->file->code, read->rows.items[0].address))
        return;
    LineSequence kept = {.end = read->end};
    VEC_APPEND(&kept.rows, read->rows.items, read->rows.count);
    VEC_PUSH(&lines->by_address,
             {kept.rows.items[0].address, kept.end, (uint32_t)lines->sequences.count});
    VEC_PUSH(&lines->sequences, kept);
}

UnitLines *unit_lines(SourceUnit *unit)
{
    UnitLines *lines = unit_files(unit);
    if (lines->has_rows)
        return lines;
    lines->has_rows = true;
    unit->file->line_bytes_read += lines->table.program.size;
    lines->is_damaged |= unit->file->line_bytes_read >
                         MAX_READS_OF_TABLES * unit->file->sections.bytes[DEBUG_LINE].size;
    LineSequence sequence = {0};
    while (!lines->is_damaged && cursor_left(&lines->table.program)) {
        lines->is_damaged = !line_sequence_read(&lines->table, &sequence);
        if (!lines->is_damaged)
            keep_sequence(unit, &sequence, lines);
    }
    VEC_FREE(&sequence.rows);
    spans_flatten(&lines->by_address);
    return lines;
}

void unit_lines_destroy(UnitLines *lines)
{
    if (!lines)
        return;
    VEC_EACH (sequence, &lines->sequences)
        VEC_FREE(&sequence->rows);
    VEC_EACH (file, &lines->files)
        free(file->path);
    VEC_FREE(&lines->sequences);
    VEC_FREE(&lines->by_address);
    VEC_FREE(&lines->files);
    VEC_FREE(&lines->folders);
    free(lines);
}

static LineRows rows_around(SourceUnit *unit, uint64_t address)
{
    const UnitLines *lines = unit ? unit_lines(unit) : NULL;
    const Span *span = lines ? span_at(&lines->by_address, address) : NULL;
    return span ? lines->sequences.items[span->value].rows : (LineRows){0};
}

const LineRow *unit_row_at(SourceUnit *unit, uint64_t address)
{
    LineRows rows = rows_around(unit, address);
    size_t after = VEC_LOWER_BOUND(&rows, address + 1);
    return after ? &rows.items[after - 1] : NULL;
}

LineRows unit_rows_within(SourceUnit *unit, uint64_t start, uint64_t end)
{
    LineRows rows = rows_around(unit, start);
    size_t first = VEC_LOWER_BOUND(&rows, start);
    return (LineRows){rows.items ? rows.items + first : NULL, VEC_LOWER_BOUND(&rows, end) - first,
                      0};
}

char *source_path_join(const char *folder, const char *name)
{
    char *path =
        name[0] == '/' || !folder || !folder[0] ? xstrdup(name) : xformat("%s/%s", folder, name);
    // Drops "./" and doubled slashes. ".." stays, since it may follow a symbolic link.
    char *to = path;
    for (const char *from = path; *from; from++) {
        bool begins_part = to == path || to[-1] == '/';
        if (begins_part && from[0] == '.' && from[1] == '/')
            from++;
        else if (!begins_part || from[0] != '/' || from == path)
            *to++ = *from;
    }
    *to = 0;
    return path;
}

const char *unit_file_path(SourceUnit *unit, uint64_t number)
{
    UnitLines *lines = unit_files(unit);
    LineFile *file = number < lines->files.count ? &lines->files.items[number] : NULL;
    if (!file || !file->name || file->path)
        return file ? file->path : NULL;
    // Folder 0 is where the compiler ran, and the others are relative to it.
    const char *base = lines->folders.count ? lines->folders.items[0].name : NULL;
    if (!base || !base[0] || strcmp(base, ".") == 0)
        base = (unit->skeleton ? unit->skeleton : unit)->folder;
    bool is_elsewhere = file->folder > 0 && file->folder < lines->folders.count;
    char *relative =
        source_path_join(is_elsewhere ? lines->folders.items[file->folder].name : NULL, file->name);
    file->path = source_path_join(base, relative);
    free(relative);
    return file->path;
}
