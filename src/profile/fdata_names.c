#include "profile/fdata_names.h"

#include "base/hash.h"
#include "text/utf8.h"

#include <inttypes.h>

#define UNNAMED_PREFIX "__BOLT_FDE_FUNCat"

static void add_symbols(FdataNames *names, const Symbols *symbols)
{
    const char *file = NULL;
    VEC_EACH (symbol, symbols) {
        bool is_local = ELF64_ST_BIND(symbol->entry.st_info) == STB_LOCAL;
        if (ELF64_ST_TYPE(symbol->entry.st_info) == STT_FILE)
            file = symbol->name[0] ? symbol->name : NULL;
        else if (symbol_is_defined(symbol) && symbol->name[0])
            VEC_PUSH(&names->symbols,
                     {symbol->entry.st_value, names->symbols.count, symbol->name,
                      is_local ? file : NULL, is_local, symbol_is_function(symbol)});
    }
}

static ORDER(compare_symbols, FdataSymbol, RISING(address), RISING(order));

// Takes `stem`, and returns the number that it got.
static uint32_t add_numbered(FdataNames *names, Map *uses, char *stem, uint64_t address)
{
    uint32_t number = (uint32_t)++ * map_at(uses, key_of_text(stem));
    char *name = xformat("%s/%" PRIu32, stem, number);
    *map_at(&names->addresses, key_of_text(name)) = address;
    free(name);
    free(stem);
    return number;
}

FdataNames fdata_names_of(const Program *program)
{
    FdataNames names = {.program = program};
    Symbols separate = {0};
    const ElfFile *debug = &program->debug.elf;
    elf_read_symbols(debug, elf_section_of_type(debug, SHT_SYMTAB), &separate);
    add_symbols(&names, program->symbols.count ? &program->symbols
                        : separate.count       ? &separate
                                               : &program->dynamic_symbols);
    VEC_FREE(&separate);
    VEC_SORT(&names.symbols, compare_symbols);
    Map uses = {0};
    VEC_EACH (symbol, &names.symbols) {
        if (symbol->number)
            symbol->number = add_numbered(&names, &uses, xstrdup(symbol->name), symbol->address);
        else
            *map_at(&names.addresses, key_of_text(symbol->name)) = symbol->address;
        if (symbol->file)
            add_numbered(&names, &uses, xformat("%s/%s", symbol->name, symbol->file),
                         symbol->address);
    }
    map_deinit(&uses);
    return names;
}

void fdata_names_deinit(FdataNames *names)
{
    VEC_FREE(&names->symbols);
    map_deinit(&names->addresses);
}

uint64_t fdata_address_of(const FdataNames *names, const char *name)
{
    if (starts_with(name, UNNAMED_PREFIX))
        return strtoull(name + strlen(UNNAMED_PREFIX), NULL, 16);
    const uint64_t *address = map_find(&names->addresses, key_of_text(name));
    return address ? *address : 0;
}

static const FdataSymbol *symbol_at(const FdataNames *names, uint64_t address)
{
    const FdataSymbol *found = NULL;
    for (size_t i = VEC_LOWER_BOUND(&names->symbols, address);
         i < names->symbols.count && names->symbols.items[i].address == address; i++) {
        const FdataSymbol *symbol = &names->symbols.items[i];
        // The format cannot escape a control, so such a function goes by its address.
        if ((!found || symbol->is_function > found->is_function) && !has_controls(symbol->name))
            found = symbol;
    }
    return found;
}

static void write_name(const FdataSymbol *symbol, Buffer *out)
{
    for (const char *at = symbol->name; *at; at++) {
        if (*at == ' ' || *at == '\\')
            VEC_PUSH(out, '\\');
        VEC_PUSH(out, (uint8_t)*at);
    }
    if (symbol->number)
        buffer_format(out, "/%" PRIu32, symbol->number);
}

void fdata_write_place(const FdataNames *names, uint64_t address, Buffer *out)
{
    const Part *part = program_part_at(names->program, address);
    if (!part || part->marks & PART_STUBS) {
        buffer_format(out, "0 [unknown] 0");
        return;
    }
    const FdataSymbol *symbol = symbol_at(names, part->start);
    buffer_format(out, "1 ");
    if (symbol)
        write_name(symbol, out);
    else
        buffer_format(out, UNNAMED_PREFIX "%" PRIx64, part->start);
    buffer_format(out, " %" PRIx64, address - part->start);
}
