// The output's symbol table. A copied function's name moves to its copy; its other parts are
// `f__fdpr_1` and so on, and the old body is `f__fdpr_old`.
#include "rewrite/emit/output.h"

#include "text/names.h"

typedef struct {
    const Output *output;
    VEC(Elf64_Sym) locals, globals;
    Buffer names;
    bool *is_named;  // by function
} Symtab;

static void add(Symtab *table, Elf64_Sym symbol, const char *name, const char *suffix)
{
    symbol.st_name = (uint32_t)table->names.count;
    buffer_bytes(&table->names, name, strlen(name));
    buffer_string(&table->names, suffix);
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
        VEC_PUSH(&table->locals, symbol);
    else
        VEC_PUSH(&table->globals, symbol);
}

static Elf64_Sym at_fragment(const Output *output, Elf64_Sym symbol, const Image *image,
                             FragmentKind kind)
{
    // The name goes where every call passes, for the sake of breakpoints.
    uint32_t skip = kind == FRAGMENT_HOT ? image->entry : 0;
    symbol.st_value = image->fragments[kind].code.address + skip;
    symbol.st_size = image->fragments[kind].size - skip;
    symbol.st_shndx = (uint16_t)output->code_sections[kind];
    return symbol;
}

static void add_old_symbols(Symtab *table, const Symbols *symbols, bool keeps_undefined)
{
    const Output *output = table->output;
    const Program *program = output->program;
    for (size_t i = 1; i < symbols->count; i++) {
        const Symbol *symbol = &symbols->items[i];
        Elf64_Sym entry = symbol->entry;
        const Function *function =
            symbol_is_function(symbol) ? program_function_starting(program, entry.st_value) : NULL;
        const Image *image = function ? output_image_at(output, entry.st_value) : NULL;
        if (function)
            table->is_named[function - program->functions.items] = true;
        if (image)
            entry = at_fragment(output, entry, image, FRAGMENT_HOT);
        else if (symbol_is_defined(symbol) && entry.st_shndx < program->elf.sections.count)
            entry.st_value += output->sections.items[entry.st_shndx].header.sh_addr -
                              program->elf.sections.items[entry.st_shndx].header.sh_addr;
        if (keeps_undefined || entry.st_shndx != SHN_UNDEF)
            add(table, entry, symbol->name, "");
    }
}

static Elf64_Sym at_old_body(const Program *program, const Function *function)
{
    const Part *part = &program->parts.items[function->part];
    Elf64_Sym symbol = {.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC),
                        .st_value = part->start,
                        .st_size = part->end - part->start};
    VEC_EACH (section, &program->elf.sections)
        if (section_is_code(section) && section_contains(section, part->start))
            symbol.st_shndx = (uint16_t)(section - program->elf.sections.items);
    return symbol;
}

static void add_function(Symtab *table, size_t index)
{
    const Output *output = table->output;
    const Function *function = &output->program->functions.items[index];
    const Image *image = output->by_function[index];
    if (!image && (!function->symbol || table->is_named[index]))
        return;
    char *name =
        function->symbol ? xstrdup(function->symbol) : display_name(NULL, function->address);
    Elf64_Sym old = at_old_body(output->program, function);
    add(table, old, name, image ? "__fdpr_old" : "");
    if (image && !table->is_named[index])
        add(table, at_fragment(output, old, image, FRAGMENT_HOT), name, "");
    if (image && image->entry) {
        Elf64_Sym before = at_fragment(output, old, image, FRAGMENT_HOT);
        before.st_value -= image->entry;
        before.st_size = image->entry;
        add(table, before, name, "__fdpr_entry");
    }
    char suffix[] = "__fdpr_1";
    for (FragmentKind kind = FRAGMENT_HOT + 1; image && kind < FRAGMENT_COUNT; kind++) {
        if (image->fragments[kind].size) {
            add(table, at_fragment(output, old, image, kind), name, suffix);
            suffix[sizeof suffix - 2]++;
        }
    }
    free(name);
}

static void add_runtime_symbols(Symtab *table)
{
    const Output *output = table->output;
    VEC_EACH (symbol, &output->runtime.symbols) {
        Elf64_Sym entry = symbol->entry;
        entry.st_value += (uint64_t)runtime_shift(&output->runtime);
        entry.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC);
        entry.st_shndx = (uint16_t)output->runtime_section;
        if (symbol_is_function(symbol))
            add(table, entry, symbol->name, "");
    }
}

// Takes over the number of an old section, if there is one: tools expect one symbol table at most.
static uint32_t put_section(Output *output, const Section *old, const char *name, Elf64_Shdr header,
                            size_t start)
{
    uint32_t index = output_add_section(output, name, header, start);
    if (!old)
        return index;
    index = (uint32_t)(old - output->program->elf.sections.items);
    output->sections.items[index] = VEC_POP(&output->sections);
    return index;
}

static const Section *own_string_table(const ElfFile *elf, const Section *symbols)
{
    uint32_t link = symbols ? symbols->header.sh_link : 0;
    bool is_own = link > 0 && link < elf->sections.count && link != elf->header.e_shstrndx &&
                  !(elf->sections.items[link].header.sh_flags & SHF_ALLOC);
    return is_own ? &elf->sections.items[link] : NULL;
}

void write_symbols(Output *output)
{
    const Program *program = output->program;
    Symtab table = {output, .is_named = xcalloc(program->functions.count, sizeof(bool))};
    add(&table, (Elf64_Sym){0}, "", "");
    bool had_table = program->symbols.count > 0;
    add_old_symbols(&table, had_table ? &program->symbols : &program->dynamic_symbols, had_table);
    for (size_t i = 0; i < program->functions.count; i++)
        add_function(&table, i);
    add_runtime_symbols(&table);

    Buffer *file = &output->file;
    const Section *old = elf_section_of_type(&program->elf, SHT_SYMTAB);
    size_t start = file->count;
    buffer_bytes(file, table.names.items, table.names.count);
    uint32_t names = put_section(output, own_string_table(&program->elf, old), ".strtab",
                                 (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1}, start);
    buffer_align(file, 8);
    start = file->count;
    buffer_bytes(file, table.locals.items, table.locals.count * sizeof(Elf64_Sym));
    buffer_bytes(file, table.globals.items, table.globals.count * sizeof(Elf64_Sym));
    Elf64_Shdr header = {.sh_type = SHT_SYMTAB,
                         .sh_link = names,
                         (uint32_t)table.locals.count,
                         8,
                         sizeof(Elf64_Sym)};
    put_section(output, old, ".symtab", header, start);

    VEC_FREE(&table.locals);
    VEC_FREE(&table.globals);
    VEC_FREE(&table.names);
    free(table.is_named);
}
