#include "dwarf/split_dwarf.h"

#include "dwarf/unit_lines.h"

// The columns of a package's index. The last is something else before DWARF 5.
enum {
    COLUMN_INFO = 1,
    COLUMN_ABBREV = 3,
    COLUMN_STRING_OFFSETS = 6,
    COLUMN_RNGLISTS = 8,
    MAX_COLUMNS = 16,
};

// Joins the split unit of `split->dwarf` that belongs to the skeleton, if there is one.
static bool join(SourceUnit *skeleton, SplitUnit *split)
{
    DwarfFile *dwarf = &split->dwarf;
    dwarf->code = skeleton->file->code;
    dwarf->sections.bytes[DEBUG_ADDR] = skeleton->file->sections.bytes[DEBUG_ADDR];
    dwarf->sections.bytes[DEBUG_RANGES] = skeleton->file->sections.bytes[DEBUG_RANGES];
    dwarf_file_read_units(dwarf);
    VEC_EACH (unit, &dwarf->units) {
        unit->skeleton = skeleton;
        if (!unit->is_compile_unit || unit->unit.signature != skeleton->unit.signature)
            continue;
        unit->unit.addr_base = skeleton->unit.addr_base;
        unit->unit.base_address = skeleton->unit.base_address;
        // The lists' header: a length, a version, two sizes and a count.
        unit->unit.rnglists_base = unit->unit.offset_size == 8 ? 20 : 12;
        split->unit = unit;
    }
    return split->unit != NULL;
}

// Takes ownership of `path`.
static bool try_file(SourceUnit *skeleton, char *path, SplitUnit *split)
{
    if (debug_file_open_path(path, &split->file) &&
        dwarf_file_load(&split->file.elf, ".dwo", &split->dwarf) && join(skeleton, split))
        return true;
    dwarf_file_deinit(&split->dwarf);
    debug_file_close(&split->file);
    return false;
}

static void find_own_file(const SplitPackage *package, SourceUnit *skeleton, SplitUnit *split)
{
    const char *name = skeleton->split_name;
    if (!name || try_file(skeleton, source_path_join(skeleton->folder, name), split))
        return;
    // The build folder may have moved, with the program in it.
    char *folder = path_folder(package->program);
    if (!try_file(skeleton, source_path_join(folder, name), split))
        try_file(skeleton, source_path_join(folder, path_name(name)), split);
    free(folder);
}

static void open_package(SplitPackage *package)
{
    package->is_tried = true;
    char *real = realpath(package->program, NULL);
    if (debug_file_open_path(xformat("%s.dwp", package->program), &package->file) ||
        (real && debug_file_open_path(xformat("%s.dwp", real), &package->file)) ||
        debug_file_open_path(xformat("%s.dwp", package->holder), &package->file))
        dwarf_file_load(&package->file.elf, ".dwo", &package->dwarf);
    free(real);
}

static uint64_t word_at(Cursor table, uint64_t index, unsigned size)
{
    cursor_seek(&table, index * size);
    return cursor_uint(&table, size);
}

// The unit's row in the index, from 1; or 0. The table is open, with double hashing.
static uint64_t find_row(Cursor signatures, Cursor rows, uint64_t slots, uint64_t signature)
{
    uint64_t slot = signature;
    for (uint64_t i = 0; i < slots; i++, slot += signature >> 32 | 1) {
        uint64_t row = word_at(rows, slot & (slots - 1), 4);
        if (row == 0 || word_at(signatures, slot & (slots - 1), 8) == signature)
            return row;
    }
    return 0;
}

static void narrow(Cursor whole, uint64_t offset, uint64_t size, Cursor *part)
{
    cursor_seek(&whole, offset);
    *part = cursor_slice(&whole, size);
    part->base = 0;
}

static bool take_from_package(const DwarfFile *whole, SourceUnit *skeleton, SplitUnit *split)
{
    Cursor in = whole->split_index;
    cursor_take(&in, 4);  // the version
    uint64_t columns = cursor_uint(&in, 4);
    uint64_t units = cursor_uint(&in, 4);
    uint64_t slots = cursor_uint(&in, 4);
    Cursor signatures = cursor_slice(&in, slots * 8);
    Cursor rows = cursor_slice(&in, slots * 4);
    uint64_t row = find_row(signatures, rows, slots, skeleton->unit.signature);
    if (in.failed || row == 0 || columns > MAX_COLUMNS)
        return false;
    // One table follows: the columns' kinds, a row of offsets for each unit, then one of sizes.
    Cursor table = cursor_slice(&in, cursor_left(&in));
    const Cursor *from = whole->sections.bytes;
    Cursor *to = split->dwarf.sections.bytes;
    split->dwarf.strings = whole->strings;
    for (uint64_t column = 0; column < columns; column++) {
        uint64_t kind = word_at(table, column, 4);
        uint64_t offset = word_at(table, row * columns + column, 4);
        uint64_t size = word_at(table, (units + row) * columns + column, 4);
        if (kind == COLUMN_INFO)
            narrow(from[DEBUG_INFO], offset, size, &to[DEBUG_INFO]);
        else if (kind == COLUMN_ABBREV)
            narrow(from[DEBUG_ABBREV], offset, size, &to[DEBUG_ABBREV]);
        else if (kind == COLUMN_RNGLISTS)
            narrow(from[DEBUG_RNGLISTS], offset, size, &to[DEBUG_RNGLISTS]);
        else if (kind == COLUMN_STRING_OFFSETS)
            narrow(whole->string_offsets, offset, size, &split->dwarf.string_offsets);
    }
    return join(skeleton, split);
}

SourceUnit *unit_with_entries(SplitPackage *package, SourceUnit *unit)
{
    if (unit->unit.is_skeleton && !unit->split) {
        unit->split = xcalloc(1, sizeof *unit->split);
        if (!package->is_tried)
            open_package(package);
        if (!take_from_package(&package->dwarf, unit, unit->split)) {
            dwarf_file_deinit(&unit->split->dwarf);
            find_own_file(package, unit, unit->split);
        }
    }
    return unit->split && unit->split->unit ? unit->split->unit : unit;
}

void split_unit_destroy(SplitUnit *split)
{
    if (!split)
        return;
    dwarf_file_deinit(&split->dwarf);
    debug_file_close(&split->file);
    free(split);
}

void split_package_deinit(SplitPackage *package)
{
    dwarf_file_deinit(&package->dwarf);
    debug_file_close(&package->file);
}
