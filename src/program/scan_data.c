// Finds everything outside the code that may refer into it.
#include "program/discover.h"

#include <ctype.h>

enum {
    // More misses than this, and a file's data is full of numbers that merely look like addresses.
    QUIET_MISSES = 16,
    // A landing mark, a jump, and the rest of the instruction that it ends in.
    ENTRY_BYTES = 2 * MAX_INSN_BYTES,
};

static void refer(Program *program, uint64_t target, uint64_t source, ReferenceKind kind)
{
    if (program_code_at(program, target))
        VEC_PUSH(&program->references, {target, source, kind});
}

static void scan_symbols(Program *program, const Symbols *symbols, bool are_exported)
{
    VEC_EACH (symbol, symbols) {
        uint64_t address = symbol->entry.st_value;
        if (!symbol_is_defined(symbol) || !(are_exported || symbol_is_function(symbol)))
            continue;
        bool is_data = ELF64_ST_TYPE(symbol->entry.st_info) == STT_OBJECT;
        refer(program, address, 0, is_data ? REFER_ACCESS : REFER_SYMBOL);
        const Part *part = program_part_at(program, address);
        if (are_exported && part && part->start == address)
            mark_part(part, PART_EXPORTED);
    }
}

static void scan_relocations(Program *program)
{
    VEC_EACH (relocation, &program->relocations) {
        uint64_t target = (uint64_t)relocation->addend;
        if (relocation->kind == RELOCATION_SYMBOL &&
            relocation->symbol < program->dynamic_symbols.count) {
            const Symbol *symbol = &program->dynamic_symbols.items[relocation->symbol];
            if (symbol_is_defined(symbol))
                refer(program, target + symbol->entry.st_value, relocation->place, REFER_POINTER);
        } else if (relocation->kind == RELOCATION_RELATIVE ||
                   relocation->kind == RELOCATION_RESOLVED) {
            refer(program, target, relocation->place, REFER_POINTER);
        }
    }
}

// Constants that were merged by value cannot depend on where they are. mold keeps them apart. The
// flag alone proves nothing, since lld sets it on any section that has some of them.
static bool holds_merged_constants(const Section *section)
{
    return section->header.sh_flags & SHF_MERGE &&
           (strncmp(section->name, ".rodata.cst", 11) == 0 ||
            strncmp(section->name, ".rodata.str", 11) == 0);
}

static bool holds_program_data(const Section *section)
{
    uint32_t type = section->header.sh_type;
    return section_is_loaded(section) && !section_is_code(section) &&
           !holds_merged_constants(section) &&
           (type == SHT_PROGBITS || type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY ||
            type == SHT_PREINIT_ARRAY) &&
           strncmp(section->name, ".eh_frame", 9) != 0 && strcmp(section->name, ".sframe") != 0 &&
           strncmp(section->name, ".gcc_except_table", 17) != 0;
}

// Offsets may also count from the start of their table, as those of a relative vtable do. The first
// is then relative to itself, so the table is found even if no instruction names it.
static void scan_relative_table(Program *program, Cursor in)
{
    uint64_t base = cursor_address(&in);
    while (cursor_left(&in) >= 4) {
        uint64_t target = base + (uint64_t)cursor_int(&in, 4);
        const Part *part = program_part_at(program, target);
        if (part && part->start == target)
            mark_part(part, PART_PINNED);
        else if (!program_stub(program, target))
            return;
    }
}

static bool is_near_entry(const Program *program, uint64_t address)
{
    return address - program_part_at(program, address)->start < ENTRY_BYTES;
}

// A packed record holds its pointers at any offset. The upper half of one is zero, and the lower is
// not, which rules out several offsets at once.
static void scan_unaligned_words(Program *program, const Section *section)
{
    const Cursor in = elf_section_bytes(&program->elf, section);
    for (size_t at = 0; at + WORD_BYTES <= in.size;) {
        uint64_t word = 0;
        memcpy(&word, in.data + at, sizeof word);
        if (word >> 32 == 0 && (in.base + at) % WORD_BYTES &&
            bitmap_has(&program->instruction_starts, word) && is_near_entry(program, word))
            refer(program, word, in.base + at, REFER_GUESS);
        at += word >> 56 || !word ? 4 : 1;
    }
}

static void scan_section(Discovery *discovery, const Section *section)
{
    Program *program = discovery->program;
    Cursor in = elf_section_bytes(&program->elf, section);
    bool absolute = !elf_is_position_independent(&program->elf);
    // Tables that assembly code builds are often not aligned at all.
    size_t step = section->header.sh_addralign < 4 ? 1 : 4;
    if (absolute && step > 1)
        scan_unaligned_words(program, section);
    for (size_t at = 0; at + 4 <= in.size; at += step) {
        uint64_t place = in.base + at;
        int32_t offset = 0;
        memcpy(&offset, in.data + at, sizeof offset);
        if (offset == 0)
            continue;
        uint64_t target = place + (uint64_t)(int64_t)offset;
        if (!bitmap_has(&discovery->table_entries, place))
            refer(program, target, place, REFER_OFFSET);
        if (!absolute && program_code_at(program, target)) {
            in.at = at;
            scan_relative_table(program, in);
        }
        uint64_t word = 0;
        if (absolute && at + sizeof word <= in.size && (step == 1 || place % sizeof word == 0)) {
            memcpy(&word, in.data + at, sizeof word);
            refer(program, word, place, REFER_WORD);
        }
    }
}

void scan_data(Discovery *discovery)
{
    Program *program = discovery->program;
    scan_symbols(program, &program->dynamic_symbols, true);
    scan_symbols(program, &program->symbols, false);
    scan_relocations(program);
    refer(program, program->elf.header.e_entry, 0, REFER_CALL);
    VEC_EACH (entry, &program->elf.dynamic)
        if (entry->d_tag == DT_INIT || entry->d_tag == DT_FINI)
            refer(program, entry->d_un.d_ptr, 0, REFER_CALL);
    VEC_EACH (section, &program->elf.sections)
        if (holds_program_data(section))
            scan_section(discovery, section);
}

static ORDER(compare_links, PartJump, RISING(from), RISING(to));

// These list the places, often first instructions, that a program means to patch as it runs.
static void find_patch_lists(const ElfFile *elf, Ranges *lists)
{
    static const char *const names[] = {"__patchable_function_entries", "__mcount_loc",
                                        "xray_instr_map"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Section *list = elf_section(elf, names[i]);
        if (list)
            VEC_PUSH(lists, {list->header.sh_addr, list->header.sh_addr + list->header.sh_size});
    }
}

// Returns whether the reference is still needed.
static bool settle(Discovery *discovery, const Ranges *patch_lists, const Reference *reference)
{
    const Part *part = program_part_at(discovery->program, reference->target);
    if (part && (reference->kind == REFER_JUMP || reference->kind == REFER_TABLE))
        VEC_PUSH(&discovery->links, {reference->source, reference->target});
    if (!part || part->start != reference->target || reference->kind == REFER_ACCESS)
        return !part || !(part->marks & PART_STUBS);
    mark_part(part, mark_for_reference(reference->kind));
    if (reference->kind == REFER_ADDRESS)
        VEC_PUSH(&discovery->program->address_takers, *reference);
    return reference->kind > REFER_SYMBOL && any_range_holds(patch_lists, reference->source);
}

static bool is_miss(const Program *program, const Reference *reference)
{
    const Part *part = program_part_at(program, reference->target);
    return part && !(part->marks & PART_IRREGULAR) &&
           !bitmap_has(&program->instruction_starts, reference->target);
}

// The last three letters of a string and the zeros after them make a low address.
static bool is_end_of_text(const Program *program, const Reference *reference)
{
    Cursor in = elf_bytes_at(&program->elf, reference->source - 1);
    bool is_text = reference->kind == REFER_WORD;
    for (int i = 0; is_text && i < 4; i++)
        is_text = isalpha((int)cursor_uint(&in, 1));
    return is_text;
}

// Where data is full of numbers that look like addresses, those that miss every instruction are
// no keys. They are kept only where an entry jump would go, since one might still be a way in.
static void drop_noise(Program *program)
{
    References *all = &program->references;
    size_t kept = 0;
    VEC_EACH (reference, all) {
        bool is_data = reference->kind == REFER_WORD || reference->kind == REFER_OFFSET;
        bool misses = is_data && is_miss(program, reference);
        if (misses)
            bitmap_add(&program->data_misses, reference->source);
        if (!misses || !program->is_noisy[reference->kind] ||
            (is_near_entry(program, reference->target) && !is_end_of_text(program, reference)))
            all->items[kept++] = *reference;
    }
    all->count = kept;
}

void settle_references(Discovery *discovery)
{
    Program *program = discovery->program;
    References *all = &program->references;
    size_t misses[REFER_KIND_COUNT] = {0};
    Ranges patch_lists = {0};
    find_patch_lists(&program->elf, &patch_lists);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        Reference reference = all->items[i];
        if (!settle(discovery, &patch_lists, &reference))
            continue;
        all->items[kept++] = reference;
        misses[reference.kind] += is_miss(program, &reference);
    }
    all->count = kept;
    VEC_FREE(&patch_lists);
    for (ReferenceKind kind = REFER_NUMBER; kind < REFER_KIND_COUNT; kind++)
        program->is_noisy[kind] = misses[kind] > QUIET_MISSES;
    drop_noise(program);
    VEC_SORT(all, compare_references);
    VEC_SORT(&program->address_takers, compare_references);
    VEC_SORT(&discovery->links, compare_links);
}
