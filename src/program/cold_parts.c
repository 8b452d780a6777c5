// Finds the function that a split-off part belongs to, reading as little code as will do:
//
// 1. A symbol such as `f.cold` names it. Where several functions have the name, an old body belongs
//    to the one that its entry jumps to, and a part of a copy to the one that it is listed after.
// 2. GCC writes a cold part's unwind entry right after its function's, and most linkers keep that
//    order. So where neighbours in .eh_frame are not neighbours in memory, the first is searched
//    for a jump to the second.
// 3. A part that begins with a frame is no function. If any is left, all code is searched.
#include "arch/listing.h"
#include "base/hash.h"
#include "program/discover.h"
#include "program/outline.h"
#include "text/names.h"

#include <dwarf.h>

#define AMBIGUOUS (NONE - 1)

enum {
    MAX_ENTRY_STEPS = 3  // a landing mark, a short jump and a long one
};

typedef struct {
    Program *program;  // so far with one function for each part
    uint32_t *parents;
    bool *is_piece;  // certainly part of some other function
    Decoder *decoder;
    Map namesakes;  // has the key of a piece's stem, plus each part with a symbol of that name
} Grouping;

static const char *symbol_of(const Grouping *grouping, uint32_t part)
{
    return grouping->program->functions.items[part].symbol;
}

static void note_owners(Grouping *grouping, Map *owners)
{
    Program *program = grouping->program;
    VEC_EACH (symbol, &program->symbols) {
        const Function *function = symbol_is_function(symbol)
                                       ? program_function_at(program, symbol->entry.st_value)
                                       : NULL;
        uint64_t key = function ? key_of_bytes(symbol->name, strlen(symbol->name)) : 0;
        uint64_t *owner = function ? map_find(owners, key) : NULL;
        if (!owner)
            continue;
        map_at(&grouping->namesakes, key + function->part);
        *owner = *owner == NONE || *owner == function->part ? function->part : AMBIGUOUS;
        // In an instrumented file, `f__fdpr_entry` and then `f` share an unwind entry.
        if (grouping->is_piece[function->part]) {
            grouping->is_piece[function->part] = false;
            program->functions.items[function->part].symbol = symbol->name;
        }
    }
}

// The old body of an exported function is also `f`, in the dynamic symbols.
static void name_old_bodies(Program *program)
{
    VEC_EACH (symbol, &program->symbols) {
        if (!symbol_is_function(symbol) || !is_old_body_symbol(symbol->name))
            continue;
        const Function *old = program_function_starting(program, symbol->entry.st_value);
        if (old)
            program->functions.items[old - program->functions.items].symbol = symbol->name;
    }
}

// An entry that has no room for a long jump begins with a short one to it.
static uint32_t copy_entered_from(Grouping *grouping, const Part *old, uint64_t key)
{
    const Program *program = grouping->program;
    uint64_t address = old->start;
    Insn insn;
    for (int i = 0; i < MAX_ENTRY_STEPS; i++) {
        if (!elf_decode(&program->elf, grouping->decoder, address, &insn) ||
            (insn.form.flow != FLOW_JUMP && !insn_has(&insn, INSN_LANDING)))
            break;
        address = insn.form.flow == FLOW_JUMP ? insn.target : insn_end(&insn);
        const Part *to = program_part_at(program, address);
        if (to && map_find(&grouping->namesakes, key + to->function))
            return to->function;
    }
    return NONE;
}

static void attach_piece(Grouping *grouping, Map *owners, uint32_t piece)
{
    const char *symbol = symbol_of(grouping, piece);
    Part *part = &grouping->program->parts.items[piece];
    uint64_t key = key_of_bytes(symbol, split_symbol_stem(symbol));
    uint64_t owner = *map_at(owners, key);
    if (is_old_body_symbol(symbol))
        part->marks |= PART_OLD_BODY;
    if (owner == AMBIGUOUS && part->marks & PART_OLD_BODY)
        owner = copy_entered_from(grouping, part, key);
    if (owner < AMBIGUOUS)
        grouping->parents[piece] = (uint32_t)owner;
}

// A jump says nothing here: an inlined callee's part is entered from its host.
static void attach_by_table_order(Grouping *grouping)
{
    const Program *program = grouping->program;
    const Symbol *head = NULL;
    VEC_EACH (symbol, &program->symbols) {
        if (!symbol_is_function(symbol))
            continue;
        if (!is_copy_part_symbol(symbol->name)) {
            head = symbol;
            continue;
        }
        const Part *part = program_part_at(program, symbol->entry.st_value);
        const Part *owner = head ? program_part_at(program, head->entry.st_value) : NULL;
        if (part && owner && part != owner && grouping->is_piece[part->function] &&
            grouping->parents[part->function] == NONE &&
            strncmp(head->name, symbol->name, split_symbol_stem(symbol->name)) == 0)
            grouping->parents[part->function] = owner->function;
    }
}

static void group_by_symbols(Grouping *grouping)
{
    const Program *program = grouping->program;
    Map owners = {0};
    for (uint32_t i = 0; program->symbols.count && i < program->parts.count; i++) {
        size_t stem = symbol_of(grouping, i) ? split_symbol_stem(symbol_of(grouping, i)) : 0;
        grouping->is_piece[i] = stem > 0;
        if (stem)
            *map_at(&owners, key_of_bytes(symbol_of(grouping, i), stem)) = NONE;
    }
    if (owners.count)
        note_owners(grouping, &owners);
    for (uint32_t i = 0; owners.count && i < program->parts.count; i++)
        if (grouping->is_piece[i])
            attach_piece(grouping, &owners, i);
    if (owners.count)
        attach_by_table_order(grouping);
    map_deinit(&grouping->namesakes);
    map_deinit(&owners);
}

static bool starts_with_frame(const EhFrame *frames, const Fde *fde)
{
    uint8_t first = fde->program_size ? frames->bytes.data[fde->program] : DW_CFA_nop;
    // Nearly all entries change nothing before their first instruction has run.
    if ((first & 0xc0) == DW_CFA_advance_loc || first <= DW_CFA_advance_loc4)
        return false;
    CfiRow row;
    return !frames->cies.items[fde->cie].is_signal_frame && cfi_first_row(frames, fde, &row) &&
           !row_has_no_frame(&row);
}

// Its callers jump to it as to any function, so a jump there says nothing of whose it is.
static bool is_old_body(const Grouping *grouping, uint32_t part)
{
    return grouping->program->parts.items[part].marks & PART_OLD_BODY;
}

static bool is_undecided(const Grouping *grouping, uint32_t part)
{
    const char *symbol = symbol_of(grouping, part);
    return grouping->parents[part] == NONE && grouping->program->parts.items[part].fde &&
           !is_old_body(grouping, part) &&
           (!symbol || grouping->is_piece[part] ||
            (grouping->program->symbols.count && strstr(symbol, ".cold.")));
}

static bool part_holds(const Part *part, uint64_t address)
{
    return address >= part->start && address < part->end;
}

// A plain jump to the other's first address may be a tail call, and counts only if `is_piece`.
static bool jumps_into(Grouping *grouping, const Part *from, const Part *to, bool is_piece,
                       bool with_branches)
{
    Cursor code = part_bytes(grouping->program, from);
    if (!may_jump_far_into(code.data, code.size, code.base, to->start, to->end))
        return false;
    for (Insn insn; next_instruction(grouping->decoder, &code, &insn);)
        if (insn_is_direct_jump(&insn) && part_holds(to, insn.target) &&
            (is_piece || insn.target != to->start ||
             (with_branches && insn.form.flow == FLOW_BRANCH)))
            return true;
    return false;
}

static uint64_t record_end(const Part *part)
{
    return part->fde ? part->fde->program + part->fde->program_size : 0;
}

static void group_by_unwind_order(Grouping *grouping)
{
    const Program *program = grouping->program;
    const Part *parts = program->parts.items;
    Map displaced = {0};  // by the offset of their unwind entry
    // Some linkers put the entries of each CIE together.
    uint64_t *last_ends = xcalloc(program->frames.cies.count, sizeof *last_ends);
    for (uint32_t i = 0; i < program->parts.count; i++) {
        const Fde *fde = parts[i].fde;
        if (is_undecided(grouping, i)) {
            grouping->is_piece[i] |= starts_with_frame(&program->frames, fde);
            if (grouping->is_piece[i] || last_ends[fde->cie] != fde->offset)
                *map_at(&displaced, fde->offset) = i;
        }
        if (fde)
            last_ends[fde->cie] = record_end(&parts[i]);
    }
    free(last_ends);
    for (uint32_t i = 0; i < program->parts.count; i++) {
        const uint64_t *next = parts[i].fde ? map_find(&displaced, record_end(&parts[i])) : NULL;
        if (next && !grouping->is_piece[i] &&
            (jumps_into(grouping, &parts[i], &parts[*next], grouping->is_piece[*next], true) ||
             jumps_into(grouping, &parts[*next], &parts[i], false, false)))
            grouping->parents[*next] = i;
    }
    map_deinit(&displaced);
}

static bool is_orphan(const Grouping *grouping, uint32_t part)
{
    return grouping->is_piece[part] && grouping->parents[part] == NONE &&
           !is_old_body(grouping, part);
}

static void adopt_jump_targets(Grouping *grouping, uint32_t from, Range orphans)
{
    const Program *program = grouping->program;
    Cursor code = part_bytes(program, &program->parts.items[from]);
    if (!may_jump_far_into(code.data, code.size, code.base, orphans.start, orphans.end))
        return;
    for (Insn insn; next_instruction(grouping->decoder, &code, &insn);) {
        const Part *to = insn_is_direct_jump(&insn) ? program_part_at(program, insn.target) : NULL;
        if (to && is_orphan(grouping, to->function))
            grouping->parents[to->function] = from;
    }
}

static void group_by_search(Grouping *grouping)
{
    const Program *program = grouping->program;
    Range orphans = {0};
    for (uint32_t i = 0; i < program->parts.count; i++)
        if (is_orphan(grouping, i))
            orphans = (Range){orphans.end ? orphans.start : program->parts.items[i].start,
                              program->parts.items[i].end};
    for (uint32_t i = 0; orphans.end && i < program->parts.count; i++)
        if (is_old_body(grouping, i) || (!grouping->is_piece[i] && grouping->parents[i] == NONE))
            adopt_jump_targets(grouping, i, orphans);
}

// Returns whether any part has a parent. Afterwards no parent has one.
static bool shorten_chains(Grouping *grouping)
{
    uint32_t *parents = grouping->parents;
    bool any = false;
    for (uint32_t i = 0; i < grouping->program->parts.count; i++) {
        if (parents[i] != NONE && parents[parents[i]] != NONE)
            parents[i] = parents[parents[parents[i]]] == NONE ? parents[parents[i]] : NONE;
        any |= parents[i] != NONE;
    }
    return any;
}

static void join_parts(Grouping *grouping)
{
    Program *program = grouping->program;
    const char **symbols = xcalloc(program->parts.count, sizeof *symbols);
    VEC_EACH (function, &program->functions)
        symbols[function->part] = function->symbol;
    make_functions(program, grouping->parents);
    VEC_EACH (function, &program->functions)
        function->symbol = symbols[function->part];
    free(symbols);
}

void group_parts_without_scan(Program *program)
{
    size_t count = program->parts.count;
    Grouping grouping = {program, xcalloc(count, sizeof(uint32_t)), xcalloc(count, sizeof(bool)),
                         .decoder = decoder_create()};
    memset(grouping.parents, 0xff, count * sizeof(uint32_t));
    make_functions(program, grouping.parents);
    take_function_names(program, &(Symbols){0});
    name_old_bodies(program);
    group_by_symbols(&grouping);
    group_by_unwind_order(&grouping);
    group_by_search(&grouping);
    if (shorten_chains(&grouping))
        join_parts(&grouping);
    decoder_destroy(grouping.decoder);
    free(grouping.is_piece);
    free(grouping.parents);
}
