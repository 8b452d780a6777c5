#include "program/outline.h"

#include "program/discover.h"

enum {
    // A shorter gap is taken for alignment without a look, which would read all pages of the code.
    MIN_GAP_BYTES = 16,
    // A function that leads to more than this many others by jumps is taken to return.
    MAX_TAIL_CALLEES = 64,
};

enum {
    MAY_RETURN = 1,
    NEVER_RETURNS,
};

static void split_stub_sections(Program *program)
{
    size_t sections_end = program->parts.count;
    const Stub *stub = program->stubs.items;
    size_t left = program->stubs.count;
    for (size_t i = 0; i < sections_end && left; i++) {
        size_t last = i;
        uint64_t end = program->parts.items[i].end;
        for (; left && stub->address < end; stub++, left--) {
            if (stub->address == program->parts.items[last].start)
                continue;
            program->parts.items[last].end = stub->address;
            last = program->parts.count;
            VEC_PUSH(&program->parts, {stub->address, end, .marks = PART_STUBS});
        }
    }
}

static uint64_t skip_padding(const Program *program, Decoder *decoder, Range gap)
{
    Insn insn;
    while (gap.start < gap.end && elf_decode(&program->elf, decoder, gap.start, &insn) &&
           (insn_is_filler(&insn) || insn.bytes[0] == 0))
        gap.start = insn.bytes[0] == 0 ? gap.start + 1 : insn_end(&insn);
    return gap.start;
}

// Code with neither a symbol nor an unwind entry is cut wherever control cannot go on.
static void sweep_gaps(Program *program)
{
    Decoder *decoder = decoder_create();
    Ranges gaps = {0};
    list_gaps(program, &gaps);
    VEC_EACH (gap, &gaps) {
        if (gap->end - gap->start < MIN_GAP_BYTES && program->has_unwind_entries)
            continue;
        while ((gap->start = skip_padding(program, decoder, *gap)) < gap->end) {
            uint64_t end = end_by_control_flow(program, decoder, gap->start, gap->end, true);
            VEC_PUSH(&program->parts, {gap->start, end, .fde = NULL});
            gap->start = end;
        }
    }
    VEC_FREE(&gaps);
    decoder_destroy(decoder);
}

static void read_tables(Program *program, const DebugFile *debug)
{
    const ElfFile *elf = &program->elf;
    Error *error = eh_frame_read(elf, &program->frames);
    if (error)
        program->frames.fdes.count = 0;
    error_destroy(error);
    error = elf_read_bindings(elf, &program->relocations);
    if (error)
        program->relocations.count = 0;
    error_destroy(error);
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_DYNSYM), &program->dynamic_symbols);
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_SYMTAB), &program->symbols);
    if (program->symbols.count == 0)
        read_stripped_symbols(elf, debug, &program->embedded_symbols, &program->symbols);
}

void outline_build(Outline *outline, const DebugFile *debug)
{
    Program *program = &outline->program;
    read_tables(program, debug);
    uint64_t start = program->code.items[0].start;
    program->instruction_starts = bitmap_create(start, VEC_LAST(&program->code).end - start);
    Discovery discovery = {.program = program};
    find_parts_by_unwind_entries(&discovery);
    find_stubs(&discovery);
    find_parts_in_gaps(&discovery);
    sweep_gaps(program);
    split_stub_sections(program);
    index_parts(program);
    VEC_EACH (part, &program->parts)
        part->marks = (part->marks & PART_STUBS) | PART_RETURNS;
    group_parts_without_scan(program);
    outline->returns = xcalloc(program->functions.count, 1);
}

void outline_deinit(Outline *outline)
{
    program_close(&outline->program);
    VEC_FREE(&outline->relocations);
    free(outline->returns);
}

const Relocations *outline_relocations(Outline *outline)
{
    if (once_begin(&outline->relocations_once)) {
        Error *error = elf_read_relocations(&outline->program.elf, &outline->relocations);
        if (error)
            outline->relocations.count = 0;
        error_destroy(error);
        once_end(&outline->relocations_once);
    }
    return &outline->relocations;
}

const Function *outline_callee(Outline *outline, const Insn *insn)
{
    const Program *program = &outline->program;
    if (!insn->target)
        return NULL;
    const Function *callee = program_callee(program, insn);
    if (callee || !insn_has(insn, INSN_PC_RELATIVE))
        return callee ? callee : program_function_at(program, insn->target);
    // Rust calls even its own functions through the GOT.
    if (!elf_is_constant(&program->elf, insn->target) || program_import_name(program, insn))
        return NULL;
    Program relocated = {.elf = program->elf, .relocations = *outline_relocations(outline)};
    return program_function_starting(program, program_pointer_at(&relocated, insn->target));
}

// The functions that are reached by jumps from the first.
typedef struct {
    const Function *items[MAX_TAIL_CALLEES];
    size_t count;
} TailCallees;

// Whether the jump may lead to a return, other than through a function that this adds to `callees`.
static bool jump_may_return(Outline *outline, const Insn *jump, TailCallees *callees)
{
    if (program_never_returns(&outline->program, jump))
        return false;
    const Function *callee = outline_callee(outline, jump);
    for (size_t i = 0; i < callees->count; i++)
        if (callees->items[i] == callee)
            return false;
    if (!callee || callees->count == MAX_TAIL_CALLEES)
        return true;
    callees->items[callees->count++] = callee;
    return false;
}

static bool part_may_return(Outline *outline, Decoder *decoder, const Part *part,
                            TailCallees *callees)
{
    bool falls_off = true;
    Insn insn;
    for (Cursor code = part_bytes(&outline->program, part);
         next_instruction(decoder, &code, &insn);) {
        Flow flow = insn.form.flow;
        bool leaves =
            flow == FLOW_JUMP_INDIRECT ||
            (insn_is_direct_jump(&insn) && (insn.target < part->start || insn.target >= part->end));
        if (flow == FLOW_RETURN || (leaves && jump_may_return(outline, &insn, callees)))
            return true;
        // A compiler ends a function with a call only if that does not return.
        if (!insn_is_filler(&insn))
            falls_off = flow == FLOW_NEXT || flow == FLOW_BRANCH;
    }
    return falls_off;
}

static bool may_return(Outline *outline, Decoder *decoder, const Function *function)
{
    TailCallees callees;
    callees.items[0] = function;
    callees.count = 1;
    for (size_t i = 0; i < callees.count; i++)
        EACH_PART (part, &outline->program, callees.items[i])
            if (part->marks & PART_STUBS || part_may_return(outline, decoder, part, &callees))
                return true;
    return false;
}

bool outline_never_returns(Outline *outline, Decoder *decoder, const Insn *call)
{
    const Program *program = &outline->program;
    const Function *callee = outline_callee(outline, call);
    if (!callee || function_is_stub(program, callee))
        return call->target && program_never_returns(program, call);
    uint8_t *known = &outline->returns[callee - program->functions.items];
    uint8_t answer = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (!answer) {
        answer = may_return(outline, decoder, callee) ? MAY_RETURN : NEVER_RETURNS;
        __atomic_store_n(known, answer, __ATOMIC_RELAXED);
    }
    return answer == NEVER_RETURNS;
}
