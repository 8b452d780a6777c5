// Finds the ranges of code: from unwind entries first, then from symbols and call targets.
#include "program/discover.h"

void mark_part(const Part *part, uint32_t marks)
{
    uint32_t *held = &((Part *)part)->marks;
    if (~__atomic_load_n(held, __ATOMIC_RELAXED) & marks)
        __atomic_fetch_or(held, marks, __ATOMIC_RELAXED);
}

static void list_stub_sections(const Program *program, Ranges *ranges)
{
    VEC_EACH (section, &program->elf.sections) {
        const Elf64_Shdr *header = &section->header;
        if (section_is_code(section) &&
            (strncmp(section->name, ".plt", 4) == 0 || strcmp(section->name, ".iplt") == 0))
            VEC_PUSH(ranges, {header->sh_addr, header->sh_addr + header->sh_size});
    }
}

bool any_range_holds(const Ranges *ranges, uint64_t address)
{
    VEC_EACH (range, ranges)
        if (address >= range->start && address < range->end)
            return true;
    return false;
}

static bool covers_most_code(const Program *program, const Ranges *stubs)
{
    int64_t balance = 0;
    VEC_EACH (part, &program->parts)
        balance += 2 * (int64_t)(part->end - part->start);
    VEC_EACH (range, stubs)
        balance += (int64_t)(range->end - range->start);
    VEC_EACH (range, &program->code)
        balance -= (int64_t)(range->end - range->start);
    return balance > 0;
}

void find_parts_by_unwind_entries(Discovery *discovery)
{
    Program *program = discovery->program;
    Ranges stubs = {0};
    list_stub_sections(program, &stubs);
    // With room for the parts that are found later, so that the table need not move.
    VEC_RESERVE(&program->parts, 2 * program->frames.fdes.count);
    VEC_EACH (fde, &program->frames.fdes) {
        const Range *code = program_code_at(program, fde->start);
        if (!code || any_range_holds(&stubs, fde->start))
            continue;
        Part part = {fde->start, MIN(fde->start + fde->size, code->end), fde, .marks = 0};
        Part *previous = program->parts.count ? &VEC_LAST(&program->parts) : NULL;
        if (previous && previous->end > part.start) {
            previous->end = MAX(previous->end, part.end);
            previous->marks |= PART_OVERLAPPED;
        } else {
            VEC_PUSH(&program->parts, part);
        }
    }
    program->has_unwind_entries = covers_most_code(program, &stubs);
    VEC_EACH (range, &stubs)
        VEC_PUSH(&program->parts, {range->start, range->end, .marks = PART_STUBS | PART_RETURNS});
    VEC_FREE(&stubs);
    index_parts(program);
}

static void find_stubs_in(Program *program, Decoder *decoder, const Part *part)
{
    Stub stub = {.address = part->start, .is_plain = true};
    Insn insn;
    for (uint64_t at = part->start; at < part->end; at = insn_end(&insn)) {
        if (!elf_decode(&program->elf, decoder, at, &insn))
            return;
        if (insn.form.flow == FLOW_JUMP_INDIRECT && insn_has(&insn, INSN_PC_RELATIVE))
            VEC_PUSH(&program->stubs, {stub.address, insn.target, at, stub.is_plain});
        if (!insn_continues(&insn) || (insn_is_filler(&insn) && at == stub.address))
            stub = (Stub){.address = insn_end(&insn), .is_plain = true};
        else if (!insn_has(&insn, INSN_LANDING))
            stub.is_plain = false;
    }
}

void find_stubs(Discovery *discovery)
{
    Decoder *decoder = decoder_create();
    VEC_EACH (part, &discovery->program->parts)
        if (part->marks & PART_STUBS)
            find_stubs_in(discovery->program, decoder, part);
    decoder_destroy(decoder);
}

void list_gaps(const Program *program, Ranges *gaps)
{
    size_t next = 0;
    VEC_EACH (code, &program->code) {
        uint64_t at = code->start;
        for (; next < program->parts.count; next++) {
            const Part *part = &program->parts.items[next];
            if (part->start >= code->end)
                break;
            if (part->start > at)
                VEC_PUSH(gaps, {at, part->start});
            at = part->end;
        }
        if (at < code->end)
            VEC_PUSH(gaps, {at, code->end});
    }
}

bool is_all_filler(const Program *program, Decoder *decoder, Range range)
{
    Insn insn;
    for (uint64_t at = range.start; at != range.end; at = insn_end(&insn))
        if (at > range.end || !elf_decode(&program->elf, decoder, at, &insn) ||
            !insn_is_filler(&insn))
            return false;
    return true;
}

// A search for the functions that have no unwind entry.
typedef struct {
    Program *program;
    Decoder *decoder;
    Ranges gaps;
    Map ends;  // by start: where its symbol says it ends, or 0
    U64Vec starts, pending;
    Bitmap visited;
} Search;

static const Range *gap_at(const Search *search, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&search->gaps, address + 1);
    const Range *gap = after ? &search->gaps.items[after - 1] : NULL;
    return gap && address < gap->end ? gap : NULL;
}

static void add_start(Search *search, uint64_t address, uint64_t size)
{
    if (program_part_at(search->program, address) || !gap_at(search, address))
        return;
    if (!map_find(&search->ends, address)) {
        VEC_PUSH(&search->starts, address);
        VEC_PUSH(&search->pending, address);
    }
    uint64_t *end = map_at(&search->ends, address);
    if (size && size < MAX_ADDRESS)
        *end = MAX(*end, address + size);
}

static void add_symbol_starts(Search *search, const Symbols *symbols)
{
    VEC_EACH (symbol, symbols)
        if (symbol_is_function(symbol))
            add_start(search, symbol->entry.st_value, symbol->entry.st_size);
}

static void add_constructor_starts(Search *search)
{
    const Program *program = search->program;
    VEC_EACH (entry, &program->elf.dynamic)
        if (entry->d_tag == DT_INIT || entry->d_tag == DT_FINI)
            add_start(search, entry->d_un.d_ptr, 0);
    VEC_EACH (section, &program->elf.sections) {
        const Elf64_Shdr *header = &section->header;
        bool is_list = header->sh_type == SHT_INIT_ARRAY || header->sh_type == SHT_FINI_ARRAY;
        for (uint64_t at = 0; is_list && at < header->sh_size; at += WORD_BYTES)
            add_start(search, program_pointer_at(program, header->sh_addr + at), 0);
    }
}

static void follow_for_calls(Search *search, uint64_t at)
{
    Insn insn;
    for (; gap_at(search, at) && !bitmap_has(&search->visited, at); at = insn_end(&insn)) {
        bitmap_add(&search->visited, at);
        if (!elf_decode(&search->program->elf, search->decoder, at, &insn))
            return;
        if (insn.form.flow == FLOW_CALL && insn.target != insn_end(&insn))
            add_start(search, insn.target, 0);
        if (insn_is_direct_jump(&insn))
            VEC_PUSH(&search->pending, insn.target);
        if (!insn_continues(&insn) || insn.form.flow == FLOW_STOP ||
            (insn_is_call(&insn) && program_never_returns(search->program, &insn)))
            return;
    }
}

uint64_t end_by_control_flow(const Program *program, Decoder *decoder, uint64_t start,
                             uint64_t limit, bool only_tables)
{
    uint64_t furthest = start;
    bool may_be_table = !only_tables;
    Insn insn;
    for (uint64_t at = start; at < limit; at = insn_end(&insn)) {
        if (!elf_decode(&program->elf, decoder, at, &insn))
            return limit;
        if (insn_is_direct_jump(&insn) && insn.target < limit)
            furthest = MAX(furthest, insn.target);
        may_be_table |= insn.form.index != REG_NONE && insn.form.flow != FLOW_NOP;
        if (insn.form.flow == FLOW_JUMP_INDIRECT && !insn_has(&insn, INSN_PC_RELATIVE) &&
            may_be_table)
            return limit;
        if ((!insn_continues(&insn) || insn.form.flow == FLOW_STOP) && furthest <= at)
            return MIN(insn_end(&insn), limit);
    }
    return limit;
}

void find_parts_in_gaps(Discovery *discovery)
{
    Program *program = discovery->program;
    const Bitmap *span = &program->instruction_starts;
    Search search = {program, decoder_create(), .visited = bitmap_create(span->start, span->size)};
    list_gaps(program, &search.gaps);
    add_symbol_starts(&search, &program->symbols);
    add_symbol_starts(&search, &program->dynamic_symbols);
    add_start(&search, program->elf.header.e_entry, 0);
    add_constructor_starts(&search);
    VEC_EACH (reference, &program->references) {
        const Part *caller = program_part_at(program, reference->source);
        if (reference->kind == REFER_CALL && caller && !(caller->marks & PART_IRREGULAR))
            add_start(&search, reference->target, 0);
    }
    while (search.pending.count)
        follow_for_calls(&search, VEC_POP(&search.pending));

    u64_vec_sort_unique(&search.starts);
    VEC_EACH (start, &search.starts) {
        uint64_t limit = gap_at(&search, *start)->end;
        if (start != &VEC_LAST(&search.starts))
            limit = MIN(limit, start[1]);
        uint64_t end = *map_at(&search.ends, *start);
        end = end ? MIN(end, limit)
                  : end_by_control_flow(program, search.decoder, *start, limit, false);
        VEC_PUSH(&program->parts, {*start, end, .fde = NULL});
    }
    index_parts(program);

    bitmap_destroy(&search.visited);
    VEC_FREE(&search.pending);
    VEC_FREE(&search.starts);
    map_deinit(&search.ends);
    VEC_FREE(&search.gaps);
    decoder_destroy(search.decoder);
}

// A number that may lead into filler reaches only what follows it.
static Range unreached_filler(const Program *program, Range gap)
{
    const Part *before = program_part_at(program, gap.start - 1);
    if (!before || before->marks & (PART_FALLS_OFF | PART_IRREGULAR))
        return (Range){0};
    References references = program_references(program, gap.start, gap.end);
    VEC_EACH (reference, &references)
        gap.end = MIN(gap.end, reference->kind < REFER_NUMBER ? gap.start : reference->target);
    return gap;
}

void find_padding(Discovery *discovery)
{
    Program *program = discovery->program;
    Decoder *decoder = decoder_create();
    Ranges gaps = {0};
    list_gaps(program, &gaps);
    VEC_EACH (gap, &gaps) {
        const Part *after = program_part_at(program, gap->end);
        bool is_filler = is_all_filler(program, decoder, *gap);
        // It may be data that is found through a pointer to the function, such as a type's hash.
        if (after && !is_filler)
            mark_part(after, PART_PINNED);
        Range unreached = unreached_filler(program, *gap);
        if (is_filler && unreached.start < unreached.end)
            VEC_PUSH(&program->padding, unreached);
    }
    VEC_FREE(&gaps);
    decoder_destroy(decoder);
}
