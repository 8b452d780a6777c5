// Decodes all code once, to learn what refers into each function from outside it. Functions that
// will be left alone are scanned too: their jumps must still land on the bytes that they expect.
#include "base/pool.h"
#include "base/sort.h"
#include "program/far_operands.h"
#include "program/flags.h"

typedef struct {
    Program *program;
    Decoder *decoder;
    References references, address_takers, namings, loads;
    References tables;  // possible tables of offsets, with the code that loads each
    FarOperands far_operands;
    U64Vec inner_targets;
} Scanner;

typedef struct {
    Program *program;
    Scanner scanners[POOL_MAX_WORKERS];
    bool with_unwind_entry;
    Ranges gaps;
} Scan;

uint32_t mark_for_reference(ReferenceKind kind)
{
    switch (kind) {
    case REFER_CALL:
        return PART_CALLED;
    case REFER_CALL_FOR_FLAGS:
        return PART_RETURNS_FLAGS;
    case REFER_ADDRESS:
    case REFER_POINTER:
    case REFER_NUMBER:
    case REFER_WORD:
        return PART_ADDRESS_TAKEN;
    case REFER_TABLE:
    case REFER_OFFSET:
    case REFER_GUESS:
        return PART_PINNED;
    default:
        return 0;
    }
}

static void refer(Scanner *scanner, uint64_t target, uint64_t source, ReferenceKind kind)
{
    const Part *part = program_part_at(scanner->program, target);
    if (part && part->marks & PART_STUBS)
        return;
    if (part && part->start == target && kind == REFER_ADDRESS)
        VEC_PUSH(&scanner->address_takers, {target, source, kind});
    if (part && part->start == target && mark_for_reference(kind))
        mark_part(part, mark_for_reference(kind));
    else if (part || program_code_at(scanner->program, target))
        VEC_PUSH(&scanner->references, {target, source, kind});
    else if (kind != REFER_GUESS)
        bitmap_add(&scanner->program->data_targets, target);
}

// The end of a section counts, since it may be the end of a range.
static void note_naming(Scanner *scanner, uint64_t target, const Insn *insn, ReferenceKind kind)
{
    if (program_code_at(scanner->program, target) || program_code_at(scanner->program, target - 1))
        VEC_PUSH(&scanner->namings, {target, insn->address, kind});
}

static void note_load(Scanner *scanner, const Insn *insn, uint64_t place)
{
    const Program *program = scanner->program;
    if (insn->form.flow != FLOW_NEXT || place % WORD_BYTES || insn_has(insn, INSN_WRITES_MEMORY))
        return;
    // A word that is loaded may be a key.
    note_naming(scanner, program_pointer_at(program, place), insn,
                elf_is_position_independent(&program->elf) ? REFER_POINTER : REFER_WORD);
    if (insn_has(insn, INSN_INTEGER) && !elf_is_constant(&program->elf, place))
        VEC_PUSH(&scanner->loads, {place, insn->address, REFER_ACCESS});
}

static void scan_access(Scanner *scanner, const Insn *insn, uint64_t place)
{
    refer(scanner, place, insn->address, REFER_ACCESS);
    note_load(scanner, insn, place);
}

static void scan_address(Scanner *scanner, const Insn *insn, uint64_t target, ReferenceKind kind)
{
    refer(scanner, target, insn->address, kind);
    note_naming(scanner, target, insn, kind);
}

// The large code model adds such a number to the address of the GOT.
static void scan_offset_from_got(Scanner *scanner, const Insn *insn)
{
    uint64_t target = scanner->program->got + (uint64_t)insn_immediate(insn);
    const Part *part = program_part_at(scanner->program, target);
    if (part && part->start == target)
        mark_part(part, PART_PINNED);
    else if (part || !program_code_at(scanner->program, target))
        refer(scanner, target, insn->address, REFER_ADDRESS);
}

// Its immediate is no address, and goes nowhere that it could become one.
static bool is_mask_or_narrow_test(const Form *form)
{
    return form->operation == DOES_MASK ||
           (form->operation == DOES_COMPARE && form->width < WORD_BYTES);
}

static void scan_operands(Scanner *scanner, const Insn *insn)
{
    const Form *form = &insn->form;
    bool accesses = insn_has(insn, INSN_USES_MEMORY);
    if (insn_has(insn, INSN_PC_RELATIVE) && accesses) {
        scan_access(scanner, insn, insn->target);
    } else if (insn_has(insn, INSN_PC_RELATIVE)) {
        scan_address(scanner, insn, insn->target, REFER_ADDRESS);
        if (insn->target % 4 == 0)
            VEC_PUSH(&scanner->tables, {insn->target, insn->address, REFER_TABLE});
    }
    if (form->immediate_size == WORD_BYTES && scanner->program->got)
        scan_offset_from_got(scanner, insn);
    if (elf_is_position_independent(&scanner->program->elf) || form->flow == FLOW_NOP)
        return;
    if (form->displacement_size >= 4 && !insn_has(insn, INSN_PC_RELATIVE)) {
        if (accesses && form->base == REG_NONE)
            scan_access(scanner, insn, (uint64_t)insn_displacement(insn));
        else
            scan_address(scanner, insn, (uint64_t)insn_displacement(insn), REFER_NUMBER);
    }
    if (form->immediate_size >= 4 && form->flow == FLOW_NEXT && !is_mask_or_narrow_test(form))
        scan_address(scanner, insn, (uint64_t)insn_immediate(insn), REFER_NUMBER);
}

// The number that the target came from has been counted as a reference already.
static void scan_far_operand(Scanner *scanner, const Insn *insn, FarRegisters *registers)
{
    uint64_t target = watch_far_registers(scanner->program, insn, registers);
    if (!target)
        return;
    VEC_PUSH(&scanner->far_operands, {insn->address, target});
    if (insn_has(insn, INSN_USES_MEMORY))
        note_load(scanner, insn, target);
    else if (insn->form.flow == FLOW_NEXT)
        note_naming(scanner, target, insn, REFER_ADDRESS);
}

// Returns the marks that the instruction earns its part.
static uint32_t scan_flow(Scanner *scanner, const Part *part, const Insn *insn)
{
    Flow flow = insn->form.flow;
    if (flow == FLOW_CALL) {
        refer(scanner, insn->target, insn->address, REFER_CALL);
    } else if (insn_is_direct_jump(insn)) {
        if (insn->target >= part->start && insn->target < part->end) {
            Insn next;
            if (insn->target != insn_end(insn) + LOCK_PREFIX_BYTES ||
                !elf_decode(&scanner->program->elf, scanner->decoder, insn_end(insn), &next) ||
                !skips_lock_prefix(insn, &next))
                VEC_PUSH(&scanner->inner_targets, insn->target);
            return 0;
        }
        refer(scanner, insn->target, insn->address, REFER_JUMP);
        const Part *to = program_part_at(scanner->program, insn->target);
        if (!to || (to->marks & PART_STUBS && !program_never_returns(scanner->program, insn)))
            return PART_RETURNS;
    } else if (flow == FLOW_JUMP_INDIRECT) {
        return PART_RETURNS | (insn_has(insn, INSN_PC_RELATIVE) ? 0 : PART_JUMPS_INDIRECTLY);
    }
    return flow == FLOW_RETURN ? PART_RETURNS : 0;
}

static void guess_at_immediate(Scanner *scanner, const Insn *insn)
{
    if (insn->form.immediate_size < 4 || elf_is_position_independent(&scanner->program->elf))
        return;
    refer(scanner, (uint64_t)insn_immediate(insn), insn->address, REFER_GUESS);
    note_naming(scanner, (uint64_t)insn_immediate(insn), insn, REFER_NUMBER);
}

// Where it is not known which bytes begin instructions, any might.
static void scan_every_offset(Scanner *scanner, Range range)
{
    Cursor in = elf_bytes_at(&scanner->program->elf, range.start);
    for (uint64_t at = 0; at < range.end - range.start; at++) {
        Insn insn;
        if (!decode(scanner->decoder, in.data + at, in.size - at, range.start + at, &insn))
            continue;
        if (insn.form.flow == FLOW_NEXT)
            guess_at_immediate(scanner, &insn);
        if (!insn.target || (insn.target >= range.start && insn.target < range.end))
            continue;
        if (insn.form.operation == DOES_ADDRESS)
            note_naming(scanner, insn.target, &insn, REFER_ADDRESS);
        // A pc-relative operand is four bytes that seldom fall within the code by chance.
        bool reads = insn_has(&insn, INSN_USES_MEMORY) && insn.form.flow == FLOW_NEXT;
        refer(scanner, insn.target, insn.address, reads ? REFER_ACCESS : REFER_GUESS);
        if (insn.form.operation == DOES_ADDRESS && insn.target % 4 == 0)
            VEC_PUSH(&scanner->tables, {insn.target, insn.address, REFER_TABLE});
    }
}

static uint32_t marks_for_ending(const Insn *last)
{
    if (!insn_continues(last))
        return 0;
    // Whether a last call returns is settled once all callees are known.
    return PART_FALLS_OFF | (insn_is_call(last) || last->form.flow == FLOW_STOP ? 0 : PART_RETURNS);
}

static void scan_part(Scanner *scanner, Part *part)
{
    Program *program = scanner->program;
    Cursor in = elf_bytes_at(&program->elf, part->start);
    uint64_t size = part->end - part->start;
    size_t tables_before = scanner->tables.count;
    FlagWatch watch = FLAGS_AT_ENTRY;
    FarRegisters far = {0};
    uint32_t marks = 0;
    uint32_t ending = PART_FALLS_OFF | PART_RETURNS;
    scanner->inner_targets.count = 0;
    for (uint64_t at = 0; at < size;) {
        Insn insn;
        if (!decode(scanner->decoder, in.data + at, size - at, part->start + at, &insn)) {
            marks |= PART_IRREGULAR;
            at++;
            continue;
        }
        at += insn.form.size;
        bitmap_add(&program->instruction_starts, insn.address);
        marks |= scan_flow(scanner, part, &insn);
        scan_operands(scanner, &insn);
        scan_far_operand(scanner, &insn, &far);
        uint64_t callee = watch_flags(program, scanner->decoder, part, &insn, &watch);
        if (callee)
            refer(scanner, callee, insn.address, REFER_CALL_FOR_FLAGS);
        if (!insn_is_filler(&insn)) {
            ending = marks_for_ending(&insn);
            part->last_callee = insn.form.flow == FLOW_CALL ? insn.target : 0;
        }
    }
    VEC_EACH (target, &scanner->inner_targets) {
        if (!bitmap_has(&program->instruction_starts, *target))
            marks |= PART_IRREGULAR;
        else if (*target + MAX_INSN_BYTES >= part->end &&
                 is_all_filler(program, scanner->decoder, (Range){*target, part->end}))
            ending |= PART_FALLS_OFF;
    }
    if (marks & PART_IRREGULAR) {
        marks |= PART_RETURNS;
        scan_every_offset(scanner, (Range){part->start, part->end});
    } else if (!(marks & PART_JUMPS_INDIRECTLY)) {
        scanner->tables.count = tables_before;
    }
    if (works_on_return_address(program, scanner->decoder, part->start))
        marks |= PART_WORKS_ON_RETURN;
    mark_part(part, marks | ending);
}

static void scan_item(void *context, size_t index, unsigned worker)
{
    Scan *scan = context;
    Scanner *scanner = &scan->scanners[worker];
    const Program *program = scan->program;
    if (!scanner->decoder)
        *scanner = (Scanner){.program = scan->program, .decoder = decoder_create()};
    if (index >= program->parts.count) {
        Range gap = scan->gaps.items[index - program->parts.count];
        if (!is_all_filler(program, scanner->decoder, gap))
            scan_every_offset(scanner, gap);
        return;
    }
    Part *part = &program->parts.items[index];
    if (!(part->marks & PART_STUBS) && (part->fde != NULL) == scan->with_unwind_entry)
        scan_part(scanner, part);
}

// A table runs on while its entries lead to code, up to the next thing that code refers to, or
// the end of its section.
static void scan_table(Discovery *discovery, const Reference *table)
{
    Program *program = discovery->program;
    const Part *owner = program_part_at(program, table->source);
    Cursor in = elf_bytes_at(&program->elf, table->target);
    VEC_EACH (section, &program->elf.sections)
        if (section_is_loaded(section) && section_contains(section, table->target))
            in.size =
                MIN(in.size, section->header.sh_addr + section->header.sh_size - table->target);
    do {
        uint64_t place = cursor_address(&in);
        uint64_t target = table->target + (uint64_t)cursor_int(&in, 4);
        if (in.failed || target == table->target || !program_code_at(program, target))
            return;
        bitmap_add(&discovery->table_entries, place);
        if (!owner || target < owner->start || target >= owner->end)
            VEC_PUSH(&program->references, {target, table->source, REFER_TABLE});
    } while (!bitmap_has(&program->data_targets, cursor_address(&in)));
}

ORDER(compare_references, Reference, RISING(target), RISING(source), RISING(kind));

static void scan_tables(Discovery *discovery, References *tables)
{
    const Program *program = discovery->program;
    VEC_SORT(tables, compare_references);
    VEC_EACH (table, tables)
        if (table == tables->items || table[-1].target != table->target ||
            program_part_at(program, table[-1].source) != program_part_at(program, table->source))
            scan_table(discovery, table);
}

void scan_code(Discovery *discovery, bool with_unwind_entry)
{
    Program *program = discovery->program;
    Scan scan = {.program = program, .with_unwind_entry = with_unwind_entry};
    if (!with_unwind_entry)
        list_gaps(program, &scan.gaps);
    pool_run(discovery->workers, program->parts.count + scan.gaps.count, scan_item, &scan);
    References tables = {0};
    for (Scanner *scanner = scan.scanners; scanner < scan.scanners + POOL_MAX_WORKERS; scanner++) {
        VEC_APPEND(&program->references, scanner->references.items, scanner->references.count);
        VEC_APPEND(&program->address_takers, scanner->address_takers.items,
                   scanner->address_takers.count);
        VEC_FREE(&scanner->address_takers);
        VEC_APPEND(&discovery->namings, scanner->namings.items, scanner->namings.count);
        VEC_FREE(&scanner->namings);
        VEC_APPEND(&discovery->loads, scanner->loads.items, scanner->loads.count);
        VEC_FREE(&scanner->loads);
        VEC_APPEND(&program->far_operands, scanner->far_operands.items,
                   scanner->far_operands.count);
        VEC_FREE(&scanner->far_operands);
        VEC_APPEND(&tables, scanner->tables.items, scanner->tables.count);
        VEC_FREE(&scanner->references);
        VEC_FREE(&scanner->tables);
        VEC_FREE(&scanner->inner_targets);
        decoder_destroy(scanner->decoder);
    }
    VEC_SORT_BY_KEY(&program->far_operands);
    scan_tables(discovery, &tables);
    VEC_FREE(&tables);
    VEC_FREE(&scan.gaps);
}
