#include "dwarf/lines.h"

#include "dwarf/source_map.h"

#include <xxhash.h>

typedef struct {
    SourceLines lines;
    Map by_path;  // from its hash to 1 more than a file's number
} Reading;

static uint32_t file_number(Reading *reading, const char *path)
{
    uint64_t *known = map_at(&reading->by_path, XXH3_64bits(path, strlen(path)));
    if (!*known) {
        VEC_PUSH(&reading->lines.files, xstrdup(path));
        *known = reading->lines.files.count;
    }
    return (uint32_t)*known - 1;
}

static void add_sequence(Reading *reading, SourceUnit *unit, const LineSequence *sequence)
{
    SourceLines *lines = &reading->lines;
    VEC_EACH (row, &sequence->rows) {
        const char *path = unit_file_path(unit, row->file);
        if (row->address < sequence->end)
            VEC_PUSH(&lines->rows,
                     {row->address, path ? file_number(reading, path) : 0, path ? row->line : 0,
                      (uint32_t)lines->rows.count + 1, row->flags & LINE_STATEMENT});
    }
    // One sequence may end where another begins, and must not hide it.
    VEC_PUSH(&lines->rows, {sequence->end, .order = 0});
}

static int compare_rows(const void *a, const void *b)
{
    const SourceRow *first = a;
    const SourceRow *second = b;
    return first->address != second->address ? COMPARE(first->address, second->address)
                                             : COMPARE(first->order, second->order);
}

SourceLines source_lines_read(const ElfFile *elf)
{
    Reading reading = {0};
    DebugFile debug = {0};
    if (!has_dwarf(elf))
        debug_file_open(elf, &debug);
    SourceMap map;
    source_map_open(elf, debug.path ? &debug.elf : elf, &(DebugSearch){0}, &map);
    VEC_EACH (unit, &map.dwarf.units)
        if (unit->is_compile_unit)
            VEC_EACH (sequence, &unit_lines(unit)->sequences)
                add_sequence(&reading, unit, sequence);
    source_map_close(&map);
    debug_file_close(&debug);
    VEC_SORT(&reading.lines.rows, compare_rows);
    map_deinit(&reading.by_path);
    return reading.lines;
}

void source_lines_deinit(SourceLines *lines)
{
    VEC_FREE(&lines->rows);
    string_vec_free(&lines->files);
}

const SourceRow *source_line_at(const SourceLines *lines, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&lines->rows, address + 1);
    return after && lines->rows.items[after - 1].line ? &lines->rows.items[after - 1] : NULL;
}

const SourceRow *source_line_of_entry(const SourceLines *lines, uint64_t address)
{
    for (size_t i = VEC_LOWER_BOUND(&lines->rows, address);
         i < lines->rows.count && lines->rows.items[i].address == address; i++)
        if (lines->rows.items[i].line)
            return &lines->rows.items[i];
    return NULL;
}
