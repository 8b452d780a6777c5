// Finds the code whose place the program measures, by what it does with the addresses of code.
//
// A pc in a copy lies outside its original. So a function is left alone if one of its addresses is
// a key or a bound for a pc, and its pointers stay as they are if they take part in arithmetic.
// In position-dependent code any large constant may look like such an address, and `n < 10000000`
// like a bound. It is one if the other side is a pc, or if a second bound is tested beside it.
#include "base/pool.h"
#include "program/discover.h"
#include "program/follow.h"

enum {
    // The two tests of a range are no further apart.
    RANGE_TEST_BYTES = 48,
    // A pc is loaded no earlier than this before its test.
    PC_LOAD_BYTES = 256,
    MAX_RELOADS = 32,  // of one variable
    ARITHMETIC = USE_ADDED | USE_SUBTRACTED | USE_ORDERED,
};

typedef struct {
    Program *program;
    const References *namings;
    Fate *fates;   // one for each of those
    size_t first;  // that is still to be followed
    Decoder *decoders[POOL_MAX_WORKERS];
} Measuring;

// An address of code that is compared with something.
typedef struct {
    Reference naming;
    Fate fate;
} Test;

typedef VEC(Test) Tests;

static bool loads_pc(const Program *program, const Part *part, const Insn *insn)
{
    const Form *form = &insn->form;
    if (!insn_has(insn, INSN_USES_MEMORY) || form->base == REG_NONE || form->index != REG_NONE)
        return false;
    unsigned column = arch_dwarf_column(form->base);
    if (column != DWARF_STACK && insn_displacement(insn) == CONTEXT_PC_OFFSET)
        return true;
    CfiRow row;
    return (column == DWARF_STACK || column == DWARF_FRAME) && part && part->fde &&
           cfi_row_at(&program->frames, part->fde, insn->address, &row) &&
           row.cfa.kind == RULE_REGISTER && row.cfa.reg == column &&
           row.cfa.offset - CALL_PUSH_BYTES == insn_displacement(insn);
}

// Whether a return address or a signal's pc, loaded shortly before the naming or just after it,
// reaches the same test or its neighbour.
static bool meets_pc(const Program *program, Decoder *decoder, const Reference *naming, Fate fate)
{
    const Part *part = program_part_at(program, naming->source);
    Range tests = {fate.compared_at - RANGE_TEST_BYTES, fate.compared_at + RANGE_TEST_BYTES};
    for (uint64_t at = naming->source - MIN(naming->source, PC_LOAD_BYTES);
         at < naming->source + RANGE_TEST_BYTES; at++) {
        Insn insn;
        if (program_part_at(program, at) == part &&
            (!part || bitmap_has(&program->instruction_starts, at)) &&
            elf_decode(&program->elf, decoder, at, &insn) && loads_pc(program, part, &insn) &&
            loaded_pc_is_compared(program, decoder, &insn, tests))
            return true;
    }
    return false;
}

static bool is_edge_of_part(const Program *program, uint64_t address)
{
    return program_part_at(program, address - 1) != program_part_at(program, address);
}

static bool is_boundary(const Program *program, uint64_t address)
{
    return bitmap_has(&program->instruction_starts, address) || is_edge_of_part(program, address);
}

static bool is_certain(const Program *program, const Reference *naming)
{
    return naming->kind < REFER_NUMBER || !program->is_noisy[naming->kind];
}

static void follow_naming(void *context, size_t index, unsigned worker)
{
    Measuring *run = context;
    const Program *program = run->program;
    index += run->first;
    const Reference *naming = &run->namings->items[index];
    if (!run->decoders[worker])
        run->decoders[worker] = decoder_create();
    Decoder *decoder = run->decoders[worker];
    Insn insn;
    if ((naming->kind >= REFER_NUMBER && !is_boundary(program, naming->target)) ||
        !elf_decode(&program->elf, decoder, naming->source, &insn))
        return;
    run->fates[index] = naming->kind == REFER_POINTER || naming->kind == REFER_WORD
                            ? follow_loaded_value(program, decoder, &insn)
                            : follow_named_value(program, decoder, &insn, naming->target);
}

static void mark_range(const Program *program, uint64_t start, uint64_t end, uint32_t marks)
{
    const Part *part = program_part_at(program, start);
    const Part *last = program->parts.items + program->parts.count;
    if (!part)
        part = program->parts.items + VEC_LOWER_BOUND(&program->parts, start);
    for (; part < last && part->start < end; part++)
        mark_part(part, marks);
}

static bool are_ends_of_range(const Program *program, const Test *a, const Test *b)
{
    uint64_t low = MIN(a->naming.target, b->naming.target);
    uint64_t high = MAX(a->naming.target, b->naming.target);
    return a->fate.uses & b->fate.uses & USE_ORDERED && low != high &&
           a->fate.compared_at != b->fate.compared_at &&
           a->fate.compared_at - b->fate.compared_at + RANGE_TEST_BYTES <= 2 * RANGE_TEST_BYTES &&
           program_part_at(program, a->naming.source) ==
               program_part_at(program, b->naming.source) &&
           program_code_at(program, low) == program_code_at(program, high - 1);
}

// The other end of a range that the test has one end of, or else its own address.
static uint64_t other_bound(const Program *program, const Tests *tests, const Test *test)
{
    for (const Test *other = test;
         other > tests->items &&
         test->naming.source - other[-1].naming.source <= 2 * RANGE_TEST_BYTES;
         other--)
        if (are_ends_of_range(program, test, other - 1))
            return other[-1].naming.target;
    return test->naming.target;
}

static void weigh_test(const Program *program, Decoder *decoder, const Tests *tests,
                       const Test *test)
{
    const Reference *naming = &test->naming;
    Fate fate = test->fate;
    uint64_t other = other_bound(program, tests, test);
    Range range = {MIN(naming->target, other), MAX(naming->target, other)};
    const Part *part = program_part_at(program, range.start);
    bool is_pair = range.start != range.end;
    bool is_inside = part && part->start != range.start;
    // Pointers to functions are compared for equality all the time, and sorted now and then.
    if (!is_inside && !(fate.uses & USE_ORDERED))
        return;
    bool tests_range = is_pair || (fate.uses & USE_SUBTRACTED && fate.uses & USE_ORDERED);
    bool is_whole = !is_inside && is_edge_of_part(program, range.end);
    if ((is_pair && part && range.end <= part->end) ||
        (tests_range && (is_whole || is_certain(program, naming))) ||
        meets_pc(program, decoder, naming, fate))
        mark_range(program, range.start, MAX(range.end, range.start + 1), PART_MEASURED);
}

// An address in the middle of another function, which is used as a whole word.
static void weigh_label(const Program *program, const Reference *naming, const Part *part,
                        Fate fate)
{
    if (program_function_at(program, naming->source) == program_function_at(program, part->start))
        return;
    if (fate.uses & USE_JUMPED_TO || (fate.uses && is_certain(program, naming)))
        mark_part(part, PART_MEASURED);
}

// The other side of a difference may be any function, as with Clang's control-flow
// integrity. Code that starts from its own address looks only for itself or the GOT.
static void weigh_pointer(Program *program, const Reference *naming, const Part *part, Fate fate)
{
    if (fate.uses != USE_COMPARED)
        mark_part(part, PART_ADDRESS_USED);
    if (fate.uses & (ARITHMETIC | USE_ALTERED | USE_ACCESSED))
        mark_part(part, PART_PINNED);
    if (fate.uses & (USE_SUBTRACTED | USE_ORDERED) &&
        part != program_part_at(program, naming->source) &&
        program_code_at(program, part->start)->start != part->start)
        program->relates_functions = true;
}

static ORDER(compare_loads, Reference, RISING(target), RISING(source));

// An address that is stored in a variable is named again by each instruction that loads that.
static void add_reloads(Discovery *discovery, const Fate *fates)
{
    References *namings = &discovery->namings;
    const References *loads = &discovery->loads;
    VEC_SORT(&discovery->loads, compare_loads);
    for (size_t i = 0, count = namings->count; i < count; i++) {
        Reference stored = namings->items[i];
        size_t first =
            fates[i].stored_at ? VEC_LOWER_BOUND(loads, fates[i].stored_at) : loads->count;
        for (size_t k = first; k < MIN(loads->count, first + MAX_RELOADS) &&
                               loads->items[k].target == fates[i].stored_at;
             k++)
            VEC_PUSH(namings, {stored.target, loads->items[k].source,
                               stored.kind < REFER_NUMBER ? REFER_POINTER : REFER_WORD});
    }
}

static void follow_namings(Measuring *run, unsigned workers)
{
    size_t count = run->namings->count;
    run->fates = xresize(run->fates, count + 1, sizeof(Fate));
    memset(run->fates + run->first, 0, (count - run->first) * sizeof(Fate));
    pool_run(workers, count - run->first, follow_naming, run);
    run->first = count;
}

static ORDER(compare_tests, Test, RISING(naming.source), RISING(naming.target));

void find_measured_code(Discovery *discovery)
{
    Program *program = discovery->program;
    const References *namings = &discovery->namings;
    Tests tests = {0};
    Measuring run = {program, namings, .decoders = {decoder_create()}};
    follow_namings(&run, discovery->workers);
    add_reloads(discovery, run.fates);
    follow_namings(&run, discovery->workers);
    for (size_t i = 0; i < namings->count; i++) {
        const Reference *naming = &namings->items[i];
        const Part *part = program_part_at(program, naming->target);
        if (run.fates[i].uses & USE_COMPARED)
            VEC_PUSH(&tests, {*naming, run.fates[i]});
        if (part && part->start == naming->target)
            weigh_pointer(program, naming, part, run.fates[i]);
        else if (part && (naming->kind == REFER_NUMBER || naming->kind == REFER_ADDRESS))
            weigh_label(program, naming, part, run.fates[i]);
    }
    VEC_SORT(&tests, compare_tests);
    VEC_EACH (test, &tests)
        weigh_test(program, run.decoders[0], &tests, test);
    VEC_FREE(&tests);
    for (size_t i = 0; i < COUNT_OF(run.decoders); i++)
        decoder_destroy(run.decoders[i]);
    free(run.fates);
}
