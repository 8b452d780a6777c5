// Groups parts into functions, and names them.
//
// GCC moves a function's unlikely code to a `.cold` part with an unwind entry of its own. Nothing
// calls such a part: its parent jumps to it with the frame still live. A wrong guess here is safe
// either way, since a jump between two functions is kept as a jump between their old bodies.
#include "program/discover.h"
#include "text/names.h"

#define MANY (NONE - 1)

typedef struct {
    uint32_t jumper;    // the part that jumps here, NONE or MANY
    uint32_t jumps_to;  // the part into whose middle this one jumps
    bool entered_inside;
} Neighbours;

static uint32_t index_at(const Program *program, uint64_t address)
{
    const Part *part = program_part_at(program, address);
    return part ? (uint32_t)(part - program->parts.items) : NONE;
}

// Gives `to` the marks that `from` has, and says whether that changed it.
static bool pass_marks(const Part *from, Part *to, uint32_t marks)
{
    uint32_t before = to->marks;
    to->marks |= from->marks & marks;
    return to->marks != before;
}

static bool spread_over_link(Part *from, Part *to)
{
    bool changed = pass_marks(from, to, PART_RETURNS_FLAGS);
    return pass_marks(to, from, PART_RETURNS | PART_READS_FLAGS) || changed;
}

static bool spread_over_fall(const Program *program, Part *from)
{
    const Part *callee = program_part_at(program, from->last_callee);
    bool comes_back = callee && callee->marks & PART_RETURNS && !(callee->marks & PART_STUBS);
    return (comes_back || !from->last_callee) && spread_over_link(from, from + 1);
}

void spread_marks(Discovery *discovery)
{
    Program *program = discovery->program;
    Part *parts = program->parts.items;
    size_t links = discovery->links.count;
    // Sweeps alternate in direction, so a chain settles at once whichever way it runs.
    for (bool changed = true, forward = true; changed; forward = !forward) {
        changed = false;
        for (size_t i = 0; i < links; i++) {
            const PartJump *link = &discovery->links.items[forward ? i : links - 1 - i];
            uint32_t from = index_at(program, link->from);
            if (from != NONE)
                changed |= spread_over_link(&parts[from], &parts[index_at(program, link->to)]);
        }
        for (size_t i = 0; i + 1 < program->parts.count; i++)
            if (parts[i].marks & PART_FALLS_OFF && parts[i].end == parts[i + 1].start)
                changed |= spread_over_fall(program, &parts[i]);
    }
}

static void note_neighbour(uint32_t *slot, uint32_t part)
{
    *slot = *slot == NONE || *slot == part ? part : MANY;
}

static Neighbours *find_neighbours(const Discovery *discovery)
{
    const Program *program = discovery->program;
    Neighbours *all = xcalloc(program->parts.count, sizeof *all);
    for (size_t i = 0; i < program->parts.count; i++)
        all[i] = (Neighbours){NONE, NONE, false};
    VEC_EACH (link, &discovery->links) {
        uint32_t from = index_at(program, link->from);
        uint32_t to = index_at(program, link->to);
        if (from == NONE || from == to)
            continue;
        note_neighbour(&all[to].jumper, from);
        if (link->to != program->parts.items[to].start) {
            all[to].entered_inside = true;
            note_neighbour(&all[from].jumps_to, to);
        }
    }
    return all;
}

// How sure it is that the part is no function: 2 if it starts with a frame, 1 if nothing but
// jumps reach it, else 0.
static int coldness(const Program *program, const Part *part)
{
    CfiRow row;
    if (!part->fde || part->marks & (PART_CALLED | PART_EXPORTED | PART_IRREGULAR) ||
        !cfi_first_row(&program->frames, part->fde, &row))
        return 0;
    return !row_has_no_frame(&row) ? 2 : !(part->marks & PART_ADDRESS_TAKEN);
}

static uint32_t parent_of(const Program *program, const Neighbours *all, uint32_t index)
{
    const Neighbours *own = &all[index];
    uint32_t parent = own->jumper == NONE ? own->jumps_to : own->jumper;
    if (parent >= MANY || !program->parts.items[parent].fde)
        return NONE;
    int sure = coldness(program, &program->parts.items[index]);
    if (sure == 0 || sure <= coldness(program, &program->parts.items[parent]))
        return NONE;
    return sure == 2 || own->entered_inside || own->jumps_to == parent ? parent : NONE;
}

void make_functions(Program *program, const uint32_t *parents)
{
    Part *parts = program->parts.items;
    uint32_t count = (uint32_t)program->parts.count;
    program->functions.count = 0;
    VEC_RESERVE(&program->functions, count);
    for (uint32_t i = 0; i < count; i++) {
        if (parents[i] != NONE)
            continue;
        parts[i].function = (uint32_t)program->functions.count;
        VEC_PUSH(&program->functions, {.address = parts[i].start, .part = i, .first_part = NONE});
    }
    for (uint32_t i = count; i-- > 0;) {
        parts[i].function = parts[parents[i] == NONE ? i : parents[i]].function;
        Function *function = &program->functions.items[parts[i].function];
        parts[i].next = function->first_part;
        function->first_part = i;
        function->size += parts[i].end - parts[i].start;
    }
}

void group_parts(Discovery *discovery)
{
    Program *program = discovery->program;
    uint32_t count = (uint32_t)program->parts.count;
    Neighbours *neighbours = find_neighbours(discovery);
    uint32_t *parents = xcalloc(count, sizeof *parents);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = parent_of(program, neighbours, i);
    for (uint32_t i = 0; i < count; i++)
        if (parents[i] != NONE && parents[parents[i]] != NONE)
            parents[parents[i]] = NONE;
    make_functions(program, parents);
    free(parents);
    free(neighbours);
}

// Of the aliases that a library exports, people know `free`, and not `__libc_free` or `cfree`.
static bool is_better_known(const char *alias, const char *held)
{
    return alias[0] != '_' && (held[0] == '_' || strlen(alias) < strlen(held));
}

// Clang gives no type to the symbols of the sections that it splits a function into.
static bool names_code(const Symbol *symbol)
{
    return symbol_is_function(symbol) ||
           (symbol_is_defined(symbol) && symbol->entry.st_size && split_symbol_stem(symbol->name));
}

static void take_names(Program *program, const Symbols *symbols, unsigned binding)
{
    bool is_exported = symbols == &program->dynamic_symbols && binding != STB_LOCAL;
    VEC_EACH (symbol, symbols) {
        if (ELF64_ST_BIND(symbol->entry.st_info) != binding || !names_code(symbol) ||
            !symbol_has_name(symbol))
            continue;
        const Function *function = program_function_starting(program, symbol->entry.st_value);
        if (function &&
            (!function->symbol || (is_exported && is_better_known(symbol->name, function->symbol))))
            program->functions.items[function - program->functions.items].symbol = symbol->name;
    }
}

void take_function_names(Program *program, const Symbols *separate)
{
    static const unsigned bindings[] = {STB_GLOBAL, STB_WEAK, STB_LOCAL};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        take_names(program, &program->dynamic_symbols, bindings[i]);
        take_names(program, &program->symbols, bindings[i]);
        take_names(program, separate, bindings[i]);
    }
}

void name_functions(Program *program)
{
    Symbols separate = {0};
    if (program->symbols.count == 0) {
        debug_file_open(&program->elf, &program->debug);
        read_stripped_symbols(&program->elf, &program->debug, &program->embedded_symbols,
                              &separate);
    }
    take_function_names(program, &separate);
    VEC_FREE(&separate);
}
