// The output's symbol table. A copied function's name moves to where calls enter its copy, and the
// old body is `f__fdpr_old`. Every other run in its frame, in its own copy or inlined in another's,
// is `f__fdpr_1` if cold and `f__fdpr_2` if hot.
//
// valgrind matches a suppression against the shortest name at an address, so each of those is also
// called `f`. A debugger or a tracer would take that for an entry to the function. They pass over
// these aliases, which claim to be data in a section that is not loaded; valgrind does not look.
#include "rewrite/emit/runs.h"
#include "text/names.h"

typedef struct {
    const Output *output;
    PlacedRuns runs;
    VEC(Elf64_Sym) locals, globals, aliases;
    Buffer names;
    bool *is_named;  // by function
} Symtab;

static const char *const part_numbers[FRAGMENT_COUNT] = {
    [FRAGMENT_COLD] = "1", [FRAGMENT_HOT] = "2"};

static uint32_t add_name(Symtab *table, const char *name)
{
    uint32_t offset = (uint32_t)table->names.count;
    buffer_string(&table->names, name);
    return offset;
}

static uint32_t add_part_name(Symtab *table, const char *name, const char *part)
{
    char *symbol = part_symbol(name, part);
    uint32_t offset = add_name(table, symbol);
    free(symbol);
    return offset;
}

static void add(Symtab *table, Elf64_Sym symbol, uint32_t name)
{
    symbol.st_name = name;
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
        VEC_PUSH(&table->locals, symbol);
    else
        VEC_PUSH(&table->globals, symbol);
}

static Elf64_Sym placed(Elf64_Sym symbol, Range range, uint32_t section)
{
    symbol.st_value = range.start;
    symbol.st_size = range.end - range.start;
    symbol.st_shndx = (uint16_t)section;
    return symbol;
}

// The name goes where every call passes, for the sake of breakpoints.
static Elf64_Sym at_entry(const Output *output, Elf64_Sym symbol, const Image *image)
{
    return placed(symbol, (Range){image_entry(image), entry_run(image).end},
                  output->code_sections[FRAGMENT_HOT]);
}

// What of the run the name at its image's entry does not cover.
static Range unnamed_range(const PlacedRun *run)
{
    uint64_t entry = image_entry(run->image);
    bool is_entered = entry >= run->range.start && entry < run->range.end;
    return (Range){run->range.start, is_entered ? entry : run->range.end};
}

static void add_alias(Symtab *table, Range range, uint32_t name)
{
    Elf64_Sym alias = {name, .st_info = ELF64_ST_INFO(STB_WEAK, STT_OBJECT)};
    if (range.start < range.end)
        VEC_PUSH(&table->aliases, placed(alias, range, SHN_UNDEF));
}

static bool old_body_may_run(const Program *program, const Image *image)
{
    EACH_PART (part, program, image->function)
        if (part->marks & PART_JUMPS_INDIRECTLY)
            return true;
    return !image->is_patched;
}

static void add_aliases(Symtab *table, const Function *function, uint32_t name)
{
    const Program *program = table->output->program;
    const Part *part = &program->parts.items[function->part];
    const Image *image = output_image_at(table->output, function->address);
    if (image && (table->output->runs_old_bodies || old_body_may_run(program, image)))
        add_alias(table, (Range){part->start, part->end}, name);
    PlacedRuns runs = runs_of(&table->runs, function->address);
    VEC_EACH (run, &runs)
        add_alias(table, unnamed_range(run), name);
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
        if (!keeps_undefined && entry.st_shndx == SHN_UNDEF)
            continue;
        uint32_t name = add_name(table, symbol->name);
        if (function) {
            table->is_named[function - program->functions.items] = true;
            add_aliases(table, function, name);
        }
        if (image)
            entry = at_entry(output, entry, image);
        else if (symbol_is_defined(symbol) && entry.st_shndx < program->elf.sections.count)
            entry.st_value += output->sections.items[entry.st_shndx].header.sh_addr -
                              program->elf.sections.items[entry.st_shndx].header.sh_addr;
        add(table, entry, name);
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

static void add_parts(Symtab *table, const PlacedRuns *runs, const char *name)
{
    uint32_t names[FRAGMENT_COUNT] = {0};
    VEC_EACH (run, runs) {
        Range range = unnamed_range(run);
        if (range.start == range.end)
            continue;
        Elf64_Sym symbol = placed((Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC)}, range,
                                  table->output->code_sections[run->kind]);
        if (range.end != run->range.end) {
            add(table, symbol, add_part_name(table, name, "entry"));
            continue;
        }
        if (!names[run->kind])
            names[run->kind] = add_part_name(table, name, part_numbers[run->kind]);
        add(table, symbol, names[run->kind]);
    }
}

// Its parts come right after a symbol of its own, which tells static namesakes apart.
static void add_function(Symtab *table, size_t index)
{
    const Output *output = table->output;
    const Function *function = &output->program->functions.items[index];
    const Image *image = output->by_function[index];
    PlacedRuns runs = runs_of(&table->runs, function->address);
    if (!image && !runs.count && (!function->symbol || table->is_named[index]))
        return;
    char *name =
        function->symbol ? xstrdup(function->symbol) : display_name(NULL, function->address);
    Elf64_Sym old = at_old_body(output->program, function);
    uint32_t plain = image && table->is_named[index] ? 0 : add_name(table, name);
    add(table, old, image ? add_part_name(table, name, "old") : plain);
    if (image && !table->is_named[index])
        add(table, at_entry(output, old, image), plain);
    if (function->symbol && !table->is_named[index])
        add_aliases(table, function, plain);
    add_parts(table, &runs, name);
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
            add(table, entry, add_name(table, symbol->name));
    }
}

static void house_aliases(Output *output, Symtab *table)
{
    Elf64_Shdr header = {.sh_type = SHT_PROGBITS, .sh_addralign = 1};
    uint32_t section = output_add_section(output, ".hone.aliases", header, output->file.count);
    VEC_EACH (alias, &table->aliases) {
        alias->st_shndx = (uint16_t)section;
        VEC_PUSH(&table->globals, *alias);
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
    list_runs(output, &table.runs);
    add(&table, (Elf64_Sym){0}, add_name(&table, ""));
    bool had_table = program->symbols.count > 0;
    add_old_symbols(&table, had_table ? &program->symbols : &program->dynamic_symbols, had_table);
    for (size_t i = 0; i < program->functions.count; i++)
        add_function(&table, i);
    add_runtime_symbols(&table);
    house_aliases(output, &table);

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
    VEC_FREE(&table.aliases);
    VEC_FREE(&table.runs);
    VEC_FREE(&table.names);
    free(table.is_named);
}
