// A header is followed by an index of functions, sorted by address, and then by their rows.
// Versions 1 to 3 differ only in the index.
#include "cfi/sframe.h"

#include "base/sort.h"

enum {
    MAGIC = 0xdee2,
    FLAG_SORTED = 1,
    FLAG_RELATIVE_TO_ENTRY = 4,  // else a function's address is relative to the section
    ROW_FROM_STACK = 1,          // else the CFA is from the frame pointer
    MAX_ENTRY_TAIL = 16,
};

typedef struct {
    uint16_t magic;
    uint8_t version, flags, abi;
    int8_t frame_offset, return_offset;  // 0 unless the same in all rows
    uint8_t extra_bytes;
    uint32_t entry_count, row_count, row_bytes, entries_offset, rows_offset;
} Header;

typedef struct {
    uint8_t start, tail;  // bytes of a function's address, and of what follows it
} EntrySizes;

static const EntrySizes sizes_by_version[] = {[1] = {4, 13}, {4, 16}, {8, 8}};

typedef struct {
    uint64_t start;
    uint8_t tail[MAX_ENTRY_TAIL];
} Entry;

typedef struct {
    Header header;
    EntrySizes sizes;
    Cursor extra;
    VEC(Entry) entries;
    Buffer rows;
} Table;

static bool read_table(Cursor in, Table *table)
{
    Header *header = &table->header;
    const uint8_t *bytes = cursor_take(&in, sizeof *header);
    if (bytes)
        memcpy(header, bytes, sizeof *header);
    if (header->magic != MAGIC || !header->version || header->version >= COUNT_OF(sizes_by_version))
        return false;
    table->sizes = sizes_by_version[header->version];
    table->extra = cursor_slice(&in, header->extra_bytes);
    size_t body = in.at;
    cursor_seek(&in, body + header->entries_offset);
    for (uint32_t i = 0; i < header->entry_count && !in.failed; i++) {
        Entry entry = {.start =
                           header->flags & FLAG_RELATIVE_TO_ENTRY ? cursor_address(&in) : in.base};
        entry.start += (uint64_t)cursor_int(&in, table->sizes.start);
        Cursor tail = cursor_slice(&in, table->sizes.tail);
        if (!in.failed)
            memcpy(entry.tail, tail.data, tail.size);
        VEC_PUSH(&table->entries, entry);
    }
    cursor_seek(&in, body + header->rows_offset);
    Cursor rows = cursor_slice(&in, header->row_bytes);
    buffer_bytes(&table->rows, rows.data, rows.size);
    return !in.failed;
}

// What a row keeps. Unused offsets are zero.
typedef struct {
    int32_t offsets[3];
    uint32_t count, base;
} Row;

static bool add_saved(Row *row, const Rule *rule, int8_t fixed)
{
    if (rule->kind != RULE_AT_OFFSET)
        return rule->kind == RULE_UNSET || rule->kind == RULE_SAME;
    if (!fixed)
        row->offsets[row->count++] = rule->offset;
    return !fixed || rule->offset == fixed;
}

static bool reduce_row(const Header *header, const CfiRow *full, Row *row)
{
    const Rule *cfa = &full->cfa;
    *row = (Row){{cfa->offset}, 1, cfa->reg == DWARF_STACK ? ROW_FROM_STACK : 0};
    return cfa->kind == RULE_REGISTER && (cfa->reg == DWARF_STACK || cfa->reg == DWARF_FRAME) &&
           add_saved(row, &full->saved[DWARF_RETURN_ADDRESS], header->return_offset) &&
           add_saved(row, &full->saved[DWARF_FRAME], header->frame_offset);
}

static void write_row(Buffer *out, const Row *row)
{
    unsigned size_log = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        int32_t offset = row->offsets[i];
        size_log =
            MAX(size_log, (unsigned)(offset != (int8_t)offset) + (offset != (int16_t)offset));
    }
    buffer_uint(out, size_log << 5 | row->count << 1 | row->base, 1);
    for (uint32_t i = 0; i < row->count; i++)
        buffer_uint(out, (uint64_t)row->offsets[i], 1U << size_log);
}

// Returns how many there are, or 0 if one cannot be put in this form.
static uint32_t write_rows(Table *table, const CfiTable *cfi, uint64_t start, unsigned size_log)
{
    uint32_t count = 0;
    Row last = {0};
    VEC_EACH (at, &cfi->starts) {
        Row row;
        if (!reduce_row(&table->header, &cfi->rows.items[at->row], &row))
            return 0;
        if (memcmp(&row, &last, sizeof row) == 0)
            continue;
        buffer_uint(&table->rows, at->address - start, 1U << size_log);
        write_row(&table->rows, &row);
        last = row;
        count++;
    }
    return count;
}

// Like the assembler, this leaves out a function whose rows do not fit the format.
static void add_function(Table *table, const Fde *fde, const CfiTable *cfi)
{
    enum {
        ATTRIBUTE_BYTES = 5  // from version 3, the count and the size precede the rows
    };
    size_t first = table->rows.count;
    bool has_attributes = table->header.version >= 3;
    buffer_fill(&table->rows, 0, has_attributes ? ATTRIBUTE_BYTES : 0);
    unsigned size_log = (fde->size > UINT8_MAX) + (fde->size > UINT16_MAX);
    uint32_t count = write_rows(table, cfi, fde->start, size_log);
    if (count == 0 || (has_attributes && count > UINT16_MAX)) {
        table->rows.count = first;
        return;
    }
    Entry entry = {.start = fde->start};
    store_uint(entry.tail, fde->size, 4);
    store_uint(entry.tail + 4, first, 4);
    uint8_t *counted = has_attributes ? table->rows.items + first : entry.tail + 8;
    unsigned count_bytes = has_attributes ? 2 : 4;
    store_uint(counted, count, count_bytes);
    counted[count_bytes] = (uint8_t)size_log;
    VEC_PUSH(&table->entries, entry);
    table->header.row_count += count;
}

static void write_table(Table *table, uint64_t address, Buffer *out)
{
    Header *header = &table->header;
    VEC_SORT_BY_KEY(&table->entries);
    header->flags |= FLAG_SORTED;
    header->entry_count = (uint32_t)table->entries.count;
    header->row_bytes = (uint32_t)table->rows.count;
    header->entries_offset = 0;
    header->rows_offset = header->entry_count * (table->sizes.start + table->sizes.tail);
    buffer_bytes(out, header, sizeof *header);
    buffer_bytes(out, table->extra.data, table->extra.size);
    VEC_EACH (entry, &table->entries) {
        uint64_t base = address + (header->flags & FLAG_RELATIVE_TO_ENTRY ? out->count : 0);
        buffer_uint(out, entry->start - base, table->sizes.start);
        buffer_bytes(out, entry->tail, table->sizes.tail);
    }
    buffer_bytes(out, table->rows.items, table->rows.count);
}

bool sframe_extend(Cursor old, const EhFrame *frames, size_t first_offset, uint64_t address,
                   Buffer *out)
{
    Table table = {0};
    bool is_read = read_table(old, &table);
    CfiTable cfi = {0};
    VEC_EACH (fde, &frames->fdes) {
        cfi_table_clear(&cfi);
        if (is_read && fde->offset >= first_offset && cfi_add_fde(&cfi, frames, fde))
            add_function(&table, fde, &cfi);
    }
    if (is_read)
        write_table(&table, address, out);
    cfi_table_deinit(&cfi);
    VEC_FREE(&table.entries);
    VEC_FREE(&table.rows);
    return is_read;
}
