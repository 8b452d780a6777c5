#include "inspect/rows.h"

#include "api/module.h"
#include "base/pool.h"
#include "elf/original.h"
#include "text/names.h"

typedef struct {
    const HoneModule *module;
    const Program *program;
    FunctionRow *rows;
    Cfg cfgs[POOL_MAX_WORKERS];
} Inspection;

// The API knows Fortran's names, and those in a debug file that the user has named.
static char *name_of(const Inspection *inspection, const Function *function)
{
    const HoneFunction *known = NULL;
    if (succeeded(
            hone_function_at(inspection->module, hone_file_address(function->address), &known)) &&
        hone_function_address(known).value == function->address && hone_function_symbol(known))
        return xstrdup(hone_function_name(known));
    return display_name(function->symbol, function->address);
}

// The copy of the function that was at this address in the original, or NULL.
static const HoneFunction *copy_of(const HoneModule *module, uint64_t address)
{
    const Program *program = &module_outline(module)->program;
    const Part *part = program_part_at(program, address);
    return part && part->start == address && part->marks & PART_OLD_BODY
               ? hone_module_function(module, part->function)
               : NULL;
}

// All that hone adds to a file lies beyond `old_end`.
static void move_to_copy(const HoneFunction *copy, uint64_t old_end, FunctionRow *row)
{
    HoneCfg *cfg = NULL;
    if (hone_function_address(copy).value < old_end || !succeeded(hone_cfg_create(copy, &cfg)))
        return;
    free(row->name);
    row->name = xstrdup(hone_function_name(copy));
    row->address = hone_function_address(copy).value;
    row->size = row->blocks = 0;
    const HoneRange *range;
    for (size_t i = 0; (range = hone_function_range(copy, i)); i++)
        row->size += range->start.value >= old_end ? range->end.value - range->start.value : 0;
    for (size_t i = 0; i < hone_cfg_block_count(cfg); i++)
        row->blocks += hone_block_range(hone_cfg_block(cfg, i)).start.value >= old_end;
    hone_cfg_free(cfg);
}

static void inspect_function(void *context, size_t index, unsigned worker)
{
    Inspection *inspection = context;
    Cfg *cfg = &inspection->cfgs[worker];
    const Function *function = &inspection->program->functions.items[index];
    if (!cfg->program)
        cfg_init(cfg, inspection->program);
    FunctionRow *row = &inspection->rows[index];
    *row = (FunctionRow){function->address, function->address, function->size,
                         name_of(inspection, function), .skip = cfg_build(cfg, function)};
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        row->blocks += cfg->blocks.items[i].reached;
    const HoneFunction *copy = copy_of(inspection->module, function->address);
    if (copy)
        move_to_copy(copy, elf_end_address(&inspection->program->elf), row);
}

// The optimizer starts from the original of a file that it wrote.
static Error *load_original(const HoneModule *module, Buffer *original, Program *program)
{
    const ElfFile *elf = module_elf(module);
    Error *error = recover_original(elf, original);
    if (!error)
        return program_load(hone_module_path(module), original->items, original->count, 0, program);
    error_destroy(error);
    return program_load(hone_module_path(module), elf->data, elf->size, 0, program);
}

static ORDER(compare_rows, FunctionRow, RISING(address), RISING(original_address));

Error *inspect_functions(const HoneModule *module, FunctionRows *rows)
{
    Buffer original = {0};
    Program program;
    Error *error = load_original(module, &original, &program);
    if (!error) {
        VEC_ZEROED(rows, program.functions.count);
        Inspection inspection = {module, &program, .rows = rows->items};
        pool_run(pool_size(0), rows->count, inspect_function, &inspection);
        for (size_t i = 0; i < COUNT_OF(inspection.cfgs); i++)
            cfg_deinit(&inspection.cfgs[i]);
        VEC_SORT(rows, compare_rows);
    }
    program_close(&program);
    VEC_FREE(&original);
    return error;
}

Error *check_countable(const HoneModule *module)
{
    if (!is_rewritten(module_elf(module)))
        return NULL;
    return error_new("%s: was written by hone, and a profile counts the code of its original; "
                     "inspect that, which 'hone restore' recovers",
                     hone_module_path(module));
}

void function_rows_deinit(FunctionRows *rows)
{
    VEC_EACH (row, rows)
        free(row->name);
    VEC_FREE(rows);
}

typedef struct {
    const HoneModule *module;
    const Profile *profile;
    bool has_lines;
    size_t first;     // function
    LoopRows *found;  // for each function
    size_t not_analysed;
} LoopSearch;

static LoopRow describe_loop(const LoopSearch *search, const HoneFunction *function,
                             const HoneLoop *loop)
{
    LoopRow row = {function, .address = hone_block_range(hone_loop_entry(loop, 0)).start.value,
                   .depth = hone_loop_depth(loop), .is_innermost = !hone_loop_child(loop, 0),
                   counts_of_loop(counts_of_function(search->profile, function), loop)};
    if (search->has_lines)
        succeeded(hone_loop_source(loop, &row.source));
    while (hone_loop_entry(loop, row.entries))
        row.entries++;
    while (hone_loop_exit(loop, row.exits))
        row.exits++;
    for (const HoneBlock *block; (block = hone_loop_block(loop, HONE_WITH_SUBLOOPS, row.blocks));
         row.blocks++)
        row.size += hone_block_range(block).end.value - hone_block_range(block).start.value;
    return row;
}

static void find_loops_of(void *context, size_t index, unsigned worker)
{
    (void)worker;
    LoopSearch *search = context;
    const HoneFunction *function = hone_module_function(search->module, search->first + index);
    HoneCfg *cfg = NULL;
    if (!succeeded(hone_cfg_create(function, &cfg)))
        __atomic_fetch_add(&search->not_analysed, 1, __ATOMIC_RELAXED);
    const HoneLoop *loop;
    for (size_t i = 0; cfg && (loop = hone_cfg_loop(cfg, i)); i++)
        VEC_PUSH(&search->found[index], describe_loop(search, function, loop));
    if (search->found[index].count)
        hone_function_name(function);  // demangles it while there are threads to do so
    hone_cfg_free(cfg);
}

LoopListing inspect_loops(const HoneModule *module, const HoneFunction *only,
                          const Profile *profile)
{
    const char *debug_file = NULL;
    size_t count = only ? 1 : hone_module_function_count(module);
    LoopSearch search = {module, profile, succeeded(hone_module_debug_file(module, &debug_file)),
                         only ? hone_function_index(only) : 0,
                         .found = xcalloc(count, sizeof(LoopRows))};
    pool_run(pool_size(0), count, find_loops_of, &search);
    LoopListing listing = {.not_analysed = search.not_analysed};
    for (size_t i = 0; i < count; i++) {
        VEC_APPEND(&listing.rows, search.found[i].items, search.found[i].count);
        VEC_FREE(&search.found[i]);
    }
    free(search.found);
    return listing;
}
