// The profile says where each block was. Of the copy, only the symbols say where each function's
// hot part went, so its work is spread evenly over that.
#include "view/heat_map.h"

#include "base/map.h"
#include "elf/symbols.h"
#include "text/json.h"
#include "text/names.h"

enum {
    SMALLEST_CELL = 16,
    MOST_CELLS = 4096,
};

typedef struct {
    uint64_t start, size;
    double work;
    const FunctionCounts *function;
} Stretch;

typedef VEC(Stretch) Stretches;

typedef struct {
    double work;
    const FunctionCounts *busiest, *last;
    double busiest_work, last_work;
} HeatCell;

// The key of the next symbol of this name. Static functions that share one pair off in order.
static uint64_t next_key(Map *seen, const char *name, size_t length)
{
    uint64_t key = key_of_bytes(name, length);
    return key + (*map_at(seen, key))++;
}

static Stretches find_copies(const Profile *profile, const ElfFile *copy)
{
    Symbols symbols = {0};
    elf_read_symbols(copy, elf_section_of_type(copy, SHT_SYMTAB), &symbols);
    Map originals = {0};
    Map seen[2] = {0};
    uint64_t last_old = 0;
    VEC_EACH (symbol, &symbols) {
        size_t length = is_old_body_symbol(symbol->name) ? split_symbol_stem(symbol->name) : 0;
        if (length) {
            *map_at(&originals, next_key(&seen[0], symbol->name, length)) = symbol->entry.st_value;
            last_old = MAX(last_old, symbol->entry.st_value);
        }
    }
    const Elf64_Phdr *old_code = elf_load_at(copy, last_old);
    Stretches copies = {0};
    VEC_EACH (symbol, &symbols) {
        const Elf64_Sym *entry = &symbol->entry;
        if (!symbol_is_function(symbol) || elf_load_at(copy, entry->st_value) == old_code)
            continue;
        const uint64_t *address =
            map_find(&originals, next_key(&seen[1], symbol->name, strlen(symbol->name)));
        const FunctionCounts *function = address ? profile_function(profile, *address) : NULL;
        if (function && entry->st_size && range_fits(entry->st_value, entry->st_size, MAX_ADDRESS))
            VEC_PUSH(&copies,
                     {entry->st_value, entry->st_size, function_counts_work(function), function});
    }
    map_deinit(&originals);
    map_deinit(&seen[0]);
    map_deinit(&seen[1]);
    VEC_FREE(&symbols);
    return copies;
}

static void add_blocks(Stretches *stretches, const FunctionCounts *function)
{
    VEC_EACH (block, &function->blocks)
        if (block->count && block->size && range_fits(block->address, block->size, MAX_ADDRESS))
            VEC_PUSH(stretches,
                     {block->address, block->size, (double)block->count * block->size, function});
}

static uint64_t extent_of(const Stretches *stretches, uint64_t *start)
{
    uint64_t end = 0;
    *start = stretches->count ? UINT64_MAX : 0;
    VEC_EACH (stretch, stretches) {
        *start = MIN(*start, stretch->start);
        end = MAX(end, stretch->start + stretch->size);
    }
    return end - *start;
}

// A function's stretches come one after another.
static void add_to_cell(HeatCell *cell, const FunctionCounts *function, double work)
{
    cell->work += work;
    cell->last_work = (cell->last == function ? cell->last_work : 0) + work;
    cell->last = function;
    if (cell->last_work > cell->busiest_work) {
        cell->busiest_work = cell->last_work;
        cell->busiest = function;
    }
}

static void write_cells(Buffer *out, const char *key, const Stretches *stretches, uint64_t size)
{
    uint64_t start = 0;
    size_t count = extent_of(stretches, &start) / size + 2;
    start -= start % size;
    HeatCell *cells = xcalloc(count, sizeof *cells);
    VEC_EACH (stretch, stretches) {
        uint64_t end = stretch->start + stretch->size;
        for (uint64_t at = stretch->start, next = 0; at < end; at = next) {
            next = MIN(end, align_up(at + 1, size));
            add_to_cell(&cells[(at - start) / size], stretch->function,
                        stretch->work * (double)(next - at) / (double)stretch->size);
        }
    }
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++) {
        if (!cells[i].busiest)
            continue;
        char *name = display_name(cells[i].busiest->symbol, cells[i].busiest->address);
        json_open(out, NULL, '[');
        json_count(out, NULL, start + i * size);
        json_real(out, NULL, cells[i].work);
        json_text(out, NULL, name);
        json_close(out, ']');
        free(name);
    }
    json_close(out, ']');
    free(cells);
}

void write_heat_map(Buffer *out, const Profile *profile, const ElfFile *copy)
{
    Stretches after = copy ? find_copies(profile, copy) : (Stretches){0};
    Stretches before = {0};
    VEC_EACH (function, &profile->functions)
        add_blocks(&before, function);
    uint64_t start = 0;
    uint64_t extent = MAX(extent_of(&before, &start), extent_of(&after, &start));
    uint64_t size = SMALLEST_CELL;
    while (extent / size > MOST_CELLS)
        size *= 2;
    json_open(out, "map", '{');
    json_count(out, "cellSize", size);
    write_cells(out, "before", &before, size);
    write_cells(out, "after", &after, size);
    json_close(out, '}');
    VEC_FREE(&before);
    VEC_FREE(&after);
}
