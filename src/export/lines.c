#include "export/lines.h"

#include "base/hash.h"

void source_lines_open(const ElfFile *elf, SourceLines *lines)
{
    *lines = (SourceLines){0};
    if (!has_dwarf(elf))
        debug_file_open(elf, &lines->debug);
    source_map_open(elf, lines->debug.path ? &lines->debug.elf : elf, &(DebugSearch){0},
                    &lines->map);
}

void source_lines_close(SourceLines *lines)
{
    source_map_close(&lines->map);
    debug_file_close(&lines->debug);
    string_vec_free(&lines->files);
    map_deinit(&lines->numbers);
}

FileLine line_of_row(SourceLines *lines, SourceUnit *unit, const LineRow *row)
{
    const char *path = row && row->line ? unit_file_path(unit, row->file) : NULL;
    if (!path)
        return (FileLine){0};
    uint32_t number = VEC_INTERN(&lines->files, &lines->numbers, key_of_text(path), xstrdup(path));
    return (FileLine){number + 1, row->line};
}

FileLine line_of_address(SourceLines *lines, uint64_t address)
{
    SourceUnit *unit = source_unit_at(&lines->map, address);
    return line_of_row(lines, unit, unit_row_at(unit, address));
}

FileLine line_of_entry(SourceLines *lines, uint64_t address)
{
    SourceUnit *unit = source_unit_at(&lines->map, address);
    LineRows rows = unit_rows_within(unit, address, address + 1);
    VEC_EACH (row, &rows)
        if (row->line)
            return line_of_row(lines, unit, row);
    return (FileLine){0};
}
