#include "program/call_slots.h"

#include "base/memory.h"
#include "program/discover.h"
#include "text/text.h"

#include <stdlib.h>

enum {
    MAX_OBJECT_BYTES = 1 << 24,
    EMPTY_SLOTS = 2,  // an abstract class has no destructors in its table
};

static const Symbol *symbol_of(const Program *program, const Relocation *relocation)
{
    bool has_one = relocation->kind == RELOCATION_SYMBOL || relocation->kind == RELOCATION_SLOT;
    return has_one && relocation->symbol < program->dynamic_symbols.count
               ? &program->dynamic_symbols.items[relocation->symbol]
               : NULL;
}

// 0 if it is in another file.
static uint64_t target_of(const Program *program, const Relocation *relocation)
{
    const Symbol *symbol = symbol_of(program, relocation);
    if (symbol)
        return symbol_is_defined(symbol) ? symbol->entry.st_value + (uint64_t)relocation->addend
                                         : 0;
    return relocation->kind == RELOCATION_NONE ? 0 : (uint64_t)relocation->addend;
}

// A class's type_info starts with a pointer into a vtable of the C++ runtime, and one to its
// mangled name.
static bool points_to_type_info(const Program *program, const Relocation *relocation)
{
    const Symbol *symbol = symbol_of(program, relocation);
    if (symbol)
        return starts_with(symbol->name, "_ZTI");
    uint64_t info = target_of(program, relocation);
    const Relocation *kind = info ? relocation_at(&program->relocations, info) : NULL;
    symbol = kind ? symbol_of(program, kind) : NULL;
    return symbol && starts_with(symbol->name, "_ZTVN10__cxxabiv1");
}

// That pointer follows the distance to the start of the whole object.
static bool heads_vtable(const Program *program, const Relocation *relocation)
{
    uint64_t place = relocation->place - WORD_BYTES;
    Cursor distance = elf_bytes_at(&program->elf, place);
    return -cursor_uint(&distance, WORD_BYTES) < MAX_OBJECT_BYTES && !distance.failed &&
           !relocation_at(&program->relocations, place) && elf_is_constant(&program->elf, place) &&
           points_to_type_info(program, relocation);
}

// Where some object may begin.
static Bitmap find_named_data(const Program *program)
{
    Bitmap named = bitmap_of_data(&program->elf);
    VEC_EACH (relocation, &program->relocations)
        bitmap_add(&named, target_of(program, relocation));
    VEC_EACH (symbol, &program->dynamic_symbols)
        if (symbol_is_defined(symbol))
            bitmap_add(&named, symbol->entry.st_value);
    return named;
}

static bool continues_vtable(const Program *program, const Bitmap *named, uint64_t first,
                             const Relocation *relocation)
{
    uint64_t at = relocation[-1].place + WORD_BYTES;
    uint64_t target = target_of(program, relocation);
    if (relocation->place - at > EMPTY_SLOTS * WORD_BYTES ||
        (target && !program_code_at(program, target)))
        return false;
    for (; at <= relocation->place; at += WORD_BYTES)
        if (at != first && (bitmap_has(named, at) || bitmap_has(&program->data_targets, at)))
            return false;
    return true;
}

static bool is_in_list(const ElfFile *elf, uint32_t type, uint64_t place)
{
    const Section *list = elf_section_of_type(elf, type);
    return list && section_contains(list, place);
}

static void note_holder(const Program *program, const Relocation *relocation, bool is_in_vtable,
                        bool *is_called, bool *is_seen)
{
    const Function *function = program_function_starting(program, target_of(program, relocation));
    uint64_t place = relocation->place;
    // A slot of the GOT that no instruction names serves only a linker stub.
    if (!function ||
        (relocation->kind == RELOCATION_SLOT && !bitmap_has(&program->data_targets, place)))
        return;
    bool only_calls = is_in_vtable || is_in_list(&program->elf, SHT_INIT_ARRAY, place) ||
                      is_in_list(&program->elf, SHT_FINI_ARRAY, place);
    (only_calls ? is_called : is_seen)[function - program->functions.items] = true;
}

// Another file can take the address of anything but a virtual function, which has a mangled name.
static void note_exports(const Program *program, const bool *is_virtual, bool *is_seen)
{
    VEC_EACH (symbol, &program->dynamic_symbols) {
        const Function *function = symbol_is_defined(symbol)
                                       ? program_function_starting(program, symbol->entry.st_value)
                                       : NULL;
        size_t index = function ? (size_t)(function - program->functions.items) : 0;
        if (function && !(is_virtual[index] && starts_with(symbol->name, "_Z")))
            is_seen[index] = true;
    }
}

bool *find_only_called(const Program *program)
{
    size_t count = program->functions.count;
    bool *is_called = xcalloc(count, sizeof(bool));
    bool *is_seen = xcalloc(count, sizeof(bool));
    Bitmap named = find_named_data(program);
    uint64_t first_slot = 0;
    VEC_EACH (relocation, &program->relocations) {
        if (first_slot && !continues_vtable(program, &named, first_slot, relocation))
            first_slot = 0;
        note_holder(program, relocation, first_slot, is_called, is_seen);
        if (heads_vtable(program, relocation))
            first_slot = relocation->place + WORD_BYTES;
    }
    note_exports(program, is_called, is_seen);
    for (size_t i = 0; i < count; i++)
        is_called[i] &=
            !is_seen[i] &&
            !(program->parts.items[program->functions.items[i].part].marks & PART_ADDRESS_USED);
    bitmap_destroy(&named);
    free(is_seen);
    return is_called;
}
