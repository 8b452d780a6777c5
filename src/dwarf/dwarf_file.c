#include "dwarf/dwarf_file.h"

#include "base/pool.h"

enum {
    // Below this, threads take longer to start than the sections to decompress.
    PARALLEL_BYTES = 256 << 10,
    // GCC gives nested scopes with the same ranges one list.
    MAX_READS_OF_LISTS = 32,
    MAX_RESERVED_BYTES = 32 << 20,
};

typedef struct {
    const char *name;
    Cursor *bytes;
    const ElfFile *elf;
    const Section *section;
    SectionContents contents;
    bool is_whole;
} Loading;

static void load_section(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Loading *loading = (Loading *)context + index;
    loading->is_whole = debug_section_read(loading->elf, loading->section, &loading->contents);
}

bool dwarf_file_load(const ElfFile *elf, const char *suffix, DwarfFile *file)
{
    Cursor *bytes = file->sections.bytes;
    Loading all[] = {
        {"info", .bytes = &bytes[DEBUG_INFO]},
        {"line", .bytes = &bytes[DEBUG_LINE]},
        {"str", .bytes = &file->strings},
        {"abbrev", .bytes = &bytes[DEBUG_ABBREV]},
        {"ranges", .bytes = &bytes[DEBUG_RANGES]},
        {"rnglists", .bytes = &bytes[DEBUG_RNGLISTS]},
        {"addr", .bytes = &bytes[DEBUG_ADDR]},
        {"line_str", .bytes = &file->line_strings},
        {"str_offsets", .bytes = &file->string_offsets},
        {"cu_index", .bytes = &file->split_index},
    };
    uint64_t packed = 0;
    for (Loading *loading = all; loading < all + COUNT_OF(all); loading++) {
        char *name = xformat(".debug_%s%s", loading->name,
                             loading->bytes == &file->split_index ? "" : suffix);
        loading->elf = elf;
        loading->section = debug_section(elf, name);
        if (loading->section && loading->section->header.sh_flags & SHF_COMPRESSED)
            packed += loading->section->header.sh_size;
        free(name);
    }
    pool_run(packed > PARALLEL_BYTES ? pool_size(0) : 1, COUNT_OF(all), load_section, all);
    bool is_whole = true;
    for (const Loading *loading = all; loading < all + COUNT_OF(all); loading++) {
        if (loading->is_whole)
            *loading->bytes = loading->contents.bytes;
        VEC_PUSH(&file->owned, loading->contents.owned);
        is_whole &= loading->is_whole;
    }
    return is_whole;
}

static void read_root(SourceUnit *unit, Die *root)
{
    Cursor in = unit->unit.dies;
    die_read(&unit->unit, &in, root);
    const Attribute *lines = die_find(root, DW_AT_stmt_list);
    unit->line_table = lines ? lines->value : NO_LINE_TABLE;
    // A split unit has the table of offsets to itself, after a header from DWARF 5 on.
    unit->string_base = unit->unit.type == DW_UT_split_compile
                            ? 2 * unit->unit.offset_size
                            : die_number(root, DW_AT_str_offsets_base);
    unit->ranges_base = die_number(root, DW_AT_GNU_ranges_base);
    unit->language = (uint32_t)die_number(root, DW_AT_language);
    unit->is_compile_unit = root->tag == DW_TAG_compile_unit || root->tag == DW_TAG_skeleton_unit;
    unit->name = attribute_string(unit, die_find(root, DW_AT_name));
    unit->folder = attribute_string(unit, die_find(root, DW_AT_comp_dir));
    unit->split_name = attribute_string(
        unit, die_find(root, unit->unit.version >= 5 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name));
}

void dwarf_file_read_units(DwarfFile *file)
{
    Die root = {0};
    // An attribute takes two bytes at least. Room that is never touched costs nothing.
    size_t table_bytes = MIN(file->sections.bytes[DEBUG_ABBREV].size, (size_t)MAX_RESERVED_BYTES);
    VEC_RESERVE(&file->abbreviations.attributes, table_bytes / 2);
    for (Cursor in = file->sections.bytes[DEBUG_INFO]; cursor_left(&in);) {
        SourceUnit unit = {in.at, .file = file};
        if (unit_read_any(&file->sections, DEBUG_INFO, &in, &file->abbreviations, &unit.unit)) {
            read_root(&unit, &root);
            VEC_PUSH(&file->units, unit);
        } else {
            file->has_damaged_unit = true;
            // Good tables may be hard to tell from here on, and bad ones are not remembered.
            if (file->abbreviations.attributes.count > file->sections.bytes[DEBUG_ABBREV].size)
                break;
        }
    }
    VEC_FREE(&root.attributes);
}

void dwarf_file_deinit(DwarfFile *file)
{
    VEC_EACH (bytes, &file->owned)
        free(*bytes);
    VEC_FREE(&file->owned);
    VEC_FREE(&file->units);
    abbreviations_deinit(&file->abbreviations);
    *file = (DwarfFile){0};
}

static const char *string_at(Cursor in, uint64_t offset)
{
    cursor_seek(&in, offset);
    const char *text = cursor_string(&in);
    return in.failed ? NULL : text;
}

static const char *indexed_string(const SourceUnit *unit, uint64_t index)
{
    Cursor in = unit->file->string_offsets;
    cursor_seek(&in, unit->string_base + index * unit->unit.offset_size);
    uint64_t offset = cursor_uint(&in, unit->unit.offset_size);
    return in.failed ? NULL : string_at(unit->file->strings, offset);
}

const char *attribute_string(const SourceUnit *unit, const Attribute *attribute)
{
    const DwarfFile *file = unit->file;
    switch (attribute ? attribute->form : 0) {
    case DW_FORM_string:
        return string_at(cursor_over(attribute->bytes, attribute->size, 0), 0);
    case DW_FORM_strp:
        return string_at(file->strings, attribute->value);
    case DW_FORM_line_strp:
        return string_at(file->line_strings, attribute->value);
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
        return file->shared ? string_at(file->shared->strings, attribute->value) : NULL;
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
    case DW_FORM_GNU_str_index:
        return indexed_string(unit, attribute->value);
    default:
        return NULL;
    }
}

SourceUnit *attribute_target(SourceUnit *unit, const Attribute *attribute, uint64_t *offset)
{
    uint32_t form = attribute->form;
    *offset = attribute->value;
    if (form_is_unit_reference(form)) {
        *offset += unit->offset;
        return unit;
    }
    bool is_shared =
        form == DW_FORM_GNU_ref_alt || form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8;
    DwarfFile *file = is_shared ? unit->file->shared : unit->file;
    if (!file || (!is_shared && form != DW_FORM_ref_addr))
        return NULL;
    size_t after = VEC_LOWER_BOUND(&file->units, *offset + 1);
    return after ? &file->units.items[after - 1] : NULL;
}

bool die_read_at(const SourceUnit *unit, uint64_t offset, Die *die)
{
    Cursor in = unit->unit.dies;
    cursor_seek(&in, offset - in.base);
    return die_read(&unit->unit, &in, die);
}

uint64_t die_number(const Die *die, uint32_t name)
{
    const Attribute *attribute = die_find(die, name);
    return attribute ? attribute->value : 0;
}

static void add_span(const SourceUnit *unit, Span span, Spans *spans)
{
    if (span.start < span.end && span_at(unit->file->code, span.start))
        VEC_PUSH(spans, span);
}

void die_add_spans(const SourceUnit *unit, const Die *die, uint32_t value, Spans *spans)
{
    const Attribute *low = die_find(die, DW_AT_low_pc);
    const Attribute *high = die_find(die, DW_AT_high_pc);
    if (low && high) {
        uint64_t start = attribute_address(&unit->unit, low);
        uint64_t end = form_is_address(high->form) ? attribute_address(&unit->unit, high)
                                                   : start + high->value;
        add_span(unit, (Span){start, end, value}, spans);
        return;
    }
    const Attribute *list = die_find(die, DW_AT_ranges);
    DwarfFile *file = unit->file;
    size_t all_lists =
        file->sections.bytes[DEBUG_RANGES].size + file->sections.bytes[DEBUG_RNGLISTS].size;
    if (!list || file->list_bytes_read > MAX_READS_OF_LISTS * all_lists)
        return;
    uint64_t offset = list_offset(&unit->unit, LIST_OF_RANGES, list);
    ListEntries entries = {0};
    offset += unit->skeleton ? unit->skeleton->ranges_base : 0;
    size_t size = list_read(&unit->unit, LIST_OF_RANGES, offset, &entries);
    file->list_bytes_read += size ? size : all_lists;
    VEC_EACH (entry, &entries)
        add_span(unit, (Span){entry->start, entry->end, value}, spans);
    VEC_FREE(&entries);
}

const Attribute *die_origin(const Die *die)
{
    const Attribute *origin = die_find(die, DW_AT_abstract_origin);
    return origin ? origin : die_find(die, DW_AT_specification);
}
