#include "dwarf/source_map.h"

bool has_dwarf(const ElfFile *elf)
{
    return debug_section(elf, debug_section_name(DEBUG_INFO)) != NULL;
}

// In a debug file the sections have no contents, but still their addresses.
static void list_code(const ElfFile *elf, Spans *code)
{
    VEC_EACH (section, &elf->sections) {
        const Elf64_Shdr *header = &section->header;
        if (header->sh_flags & SHF_EXECINSTR && header->sh_flags & SHF_ALLOC)
            VEC_PUSH(code, {header->sh_addr, header->sh_addr + header->sh_size, 0});
    }
    spans_flatten(code);
}

// Several units may claim an inline function that each had a copy of. The linker kept the first.
static uint32_t span_value(const SourceMap *map, const SourceUnit *unit)
{
    return NONE - (uint32_t)(unit - map->dwarf.units.items);
}

SourceUnit *source_span_unit(const SourceMap *map, const Span *span)
{
    return &map->dwarf.units.items[NONE - span->value];
}

static void add_unit_spans(SourceMap *map, SourceUnit *unit, Die *root)
{
    Cursor in = unit->unit.dies;
    die_read(&unit->unit, &in, root);
    if (die_find(root, DW_AT_high_pc) || die_find(root, DW_AT_ranges)) {
        die_add_spans(unit, root, span_value(map, unit), &map->units);
        return;
    }
    // DWARF 2 cannot say that a unit has several ranges.
    VEC_EACH (span, &unit_lines(unit)->by_address)
        VEC_PUSH(&map->units, {span->start, span->end, span_value(map, unit)});
}

static bool open_shared(const ElfFile *holder, const DebugSearch *search, SourceMap *map)
{
    const char *name = debug_file_open_shared(holder, search, &map->shared_file);
    if (!map->shared_file.path) {
        map->missing_shared = name;
        return name == NULL;
    }
    map->shared.code = &map->code;
    map->dwarf.shared = &map->shared;
    bool is_whole = dwarf_file_load(&map->shared_file.elf, "", &map->shared);
    dwarf_file_read_units(&map->shared);
    return is_whole;
}

bool source_map_open(const ElfFile *program, const ElfFile *holder, const DebugSearch *search,
                     SourceMap *map)
{
    *map =
        (SourceMap){.dwarf.code = &map->code, .package = {program->path, .holder = holder->path}};
    list_code(program, &map->code);
    if (!open_shared(holder, search, map) || !dwarf_file_load(holder, "", &map->dwarf))
        return false;
    dwarf_file_read_units(&map->dwarf);
    Die root = {0};
    VEC_EACH (unit, &map->dwarf.units)
        if (unit->is_compile_unit)
            add_unit_spans(map, unit, &root);
    VEC_FREE(&root.attributes);
    spans_flatten(&map->units);
    return map->dwarf.units.count > 0;
}

static void close_file(DwarfFile *file)
{
    VEC_EACH (unit, &file->units) {
        if (unit->split && unit->split->unit)
            unit_scopes_destroy(unit->split->unit->scopes);
        split_unit_destroy(unit->split);
        unit_scopes_destroy(unit->scopes);
        unit_lines_destroy(unit->lines);
    }
    dwarf_file_deinit(file);
}

void source_map_close(SourceMap *map)
{
    close_file(&map->dwarf);
    close_file(&map->shared);
    debug_file_close(&map->shared_file);
    split_package_deinit(&map->package);
    VEC_FREE(&map->units);
    VEC_FREE(&map->code);
}

SourceUnit *source_unit_at(const SourceMap *map, uint64_t address)
{
    const Span *span = span_at(&map->units, address);
    return span ? source_span_unit(map, span) : NULL;
}

SourcePoint source_point_at(SourceMap *map, uint64_t address)
{
    const Span *covered = span_at(&map->units, address);
    if (!covered)
        return (SourcePoint){0};
    SourcePoint point = {source_span_unit(map, covered), .since = address};
    point.row = unit_row_at(point.unit, address);
    point.scopes = unit_scopes(unit_with_entries(&map->package, point.unit));
    const Span *span = span_at(&point.scopes->by_address, address);
    if (span)
        point.scope = &point.scopes->scopes.items[span->value];
    if (span && point.row)
        point.since = MAX(MAX(covered->start, span->start), point.row->address);
    return point;
}
