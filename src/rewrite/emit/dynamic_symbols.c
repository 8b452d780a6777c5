// Lets `dladdr`, and so `backtrace_symbols`, name the copies of exported functions.
//
// `dladdr` takes any dynamic symbol that covers an address, out of as many as the hash table
// counts. So each run of an exported function gets a symbol of the same name, after the old ones,
// which keep their numbers. Nothing may bind to these shadows:
//
// - in a GNU hash table they lengthen the last chain, under a hash that is not their name's;
// - in a SysV one they are counted, but in no chain;
// - linkers and `nm` go by the section's size, which leaves them out.
#include "rewrite/emit/runs.h"

enum {
    HASH_WORD = 4,
    CHAIN_END = 1,  // the lowest bit of a hash in a GNU chain
    VERSION_HIDDEN = 0x8000,
};

typedef struct {
    Output *output;
    const Section *symbols, *versions, *gnu_hash, *sysv_hash;  // the input's, or NULL
    size_t first_hashed;
    VEC(Elf64_Sym) entries;
    U32Vec shadowed;  // for each shadow, the number of its symbol
} Tables;

static const Section *tagged_section(const ElfFile *elf, int64_t tag, uint32_t type)
{
    const Section *section = elf_section_of_type(elf, type);
    const Elf64_Dyn *entry = elf_dynamic(elf, tag);
    return section && entry && entry->d_un.d_ptr == section->header.sh_addr ? section : NULL;
}

static Cursor old_bytes(const Tables *tables, const Section *section)
{
    return elf_section_bytes(&tables->output->program->elf, section);
}

// The first symbol that can have shadows. None can unless the chains end with the last symbol.
static size_t find_first_hashed(const Tables *tables, size_t count)
{
    Cursor sysv = old_bytes(tables, tables->sysv_hash);
    uint64_t words = 2 + cursor_uint(&sysv, HASH_WORD) + count;
    if (tables->sysv_hash &&
        (cursor_uint(&sysv, HASH_WORD) != count || sysv.size != words * HASH_WORD))
        return count;
    if (!tables->gnu_hash)
        return tables->sysv_hash ? 1 : count;
    Cursor gnu = old_bytes(tables, tables->gnu_hash);
    uint64_t buckets = cursor_uint(&gnu, HASH_WORD);
    uint64_t first = cursor_uint(&gnu, HASH_WORD);
    uint64_t filter_bytes = cursor_uint(&gnu, HASH_WORD) * WORD_BYTES;
    words = 4 + buckets + count - first;
    return first < count && gnu.size == words * HASH_WORD + filter_bytes ? first : count;
}

// Returns whether any has moved.
static bool add_old_symbols(Tables *tables)
{
    bool any = false;
    VEC_EACH (symbol, &tables->output->program->dynamic_symbols) {
        Elf64_Sym entry = symbol->entry;
        const Image *image =
            symbol_is_defined(symbol) ? output_image_at(tables->output, entry.st_value) : NULL;
        if (image && image->takes_pointers) {
            entry.st_value = image_entry(image);
            entry.st_size = entry_run(image).end - entry.st_value;
            any = true;
        }
        VEC_PUSH(&tables->entries, entry);
    }
    return any;
}

static void add_shadow(Tables *tables, uint32_t number, Range range)
{
    Elf64_Sym entry = tables->entries.items[number];
    if (entry.st_value == range.start)
        return;
    entry.st_value = range.start;
    entry.st_size = range.end - range.start;
    VEC_PUSH(&tables->entries, entry);
    VEC_PUSH(&tables->shadowed, number);
}

// Of a function's several names, `dladdr` gives the first.
static void add_shadows(Tables *tables)
{
    const Symbols *symbols = &tables->output->program->dynamic_symbols;
    PlacedRuns all = {0};
    list_runs(tables->output, &all);
    Map seen = {0};
    for (uint32_t i = (uint32_t)tables->first_hashed; i < symbols->count; i++) {
        const Elf64_Sym *old = &symbols->items[i].entry;
        if (!symbol_is_defined(&symbols->items[i]) || ELF64_ST_BIND(old->st_info) == STB_LOCAL ||
            old->st_size == 0)
            continue;
        PlacedRuns runs = runs_of(&all, old->st_value);
        if (runs.count == 0 || (*map_at(&seen, old->st_value))++)
            continue;
        add_shadow(tables, i, (Range){old->st_value, old->st_value + old->st_size});
        VEC_EACH (run, &runs)
            add_shadow(tables, i, run->range);
    }
    map_deinit(&seen);
    VEC_FREE(&all);
}

// Returns its address.
static uint64_t copy_table(Tables *tables, const Section *old)
{
    uint64_t start = output_align(tables->output, WORD_BYTES);
    Cursor bytes = old_bytes(tables, old);
    buffer_bytes(&tables->output->file, bytes.data, bytes.size);
    return start;
}

// Without a section, `strip` would drop them.
static void cover_shadows(Output *output, const char *name, uint64_t start)
{
    Elf64_Shdr header = {.sh_type = SHT_PROGBITS, SHF_ALLOC, .sh_addralign = 1};
    if (output_align(output, 1) > start)
        output_add_section(output, name, header, start);
}

static void write_symbol_table(Tables *tables)
{
    Output *output = tables->output;
    size_t count = output->program->dynamic_symbols.count;
    uint64_t start = output_align(output, WORD_BYTES);
    buffer_bytes(&output->file, tables->entries.items, count * sizeof(Elf64_Sym));
    replace_loader_table(output, tables->symbols, DT_SYMTAB, start);
    buffer_bytes(&output->file, tables->entries.items + count,
                 tables->shadowed.count * sizeof(Elf64_Sym));
    cover_shadows(output, ".hone.dynsym", start + count * sizeof(Elf64_Sym));
}

static void write_versions(Tables *tables)
{
    Output *output = tables->output;
    replace_loader_table(output, tables->versions, DT_VERSYM, copy_table(tables, tables->versions));
    uint64_t start = output_align(output, 1);
    for (size_t i = 0; i < tables->shadowed.count; i++)
        buffer_uint(&output->file, VERSION_HIDDEN | VER_NDX_GLOBAL, sizeof(Elf64_Versym));
    cover_shadows(output, ".hone.version", start);
}

static void write_gnu_hash(Tables *tables)
{
    Buffer *file = &tables->output->file;
    uint64_t start = copy_table(tables, tables->gnu_hash);
    size_t count = tables->output->program->dynamic_symbols.count;
    Cursor old = old_bytes(tables, tables->gnu_hash);
    VEC_EACH (number, &tables->shadowed) {
        file->items[file->count - HASH_WORD] &= ~CHAIN_END;
        cursor_seek(&old, old.size - (count - *number) * HASH_WORD);
        buffer_uint(file, ~cursor_uint(&old, HASH_WORD) | CHAIN_END, HASH_WORD);
    }
    replace_loader_table(tables->output, tables->gnu_hash, DT_GNU_HASH, start);
}

static void write_sysv_hash(Tables *tables)
{
    Output *output = tables->output;
    uint64_t start = copy_table(tables, tables->sysv_hash);
    buffer_fill(&output->file, 0, tables->shadowed.count * HASH_WORD);
    store_uint(output_at(output, start + HASH_WORD), tables->entries.count, HASH_WORD);
    replace_loader_table(output, tables->sysv_hash, DT_HASH, start);
}

void write_dynamic_symbols(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    Tables tables = {output, tagged_section(elf, DT_SYMTAB, SHT_DYNSYM),
                     tagged_section(elf, DT_VERSYM, SHT_GNU_versym),
                     tagged_section(elf, DT_GNU_HASH, SHT_GNU_HASH),
                     .sysv_hash = tagged_section(elf, DT_HASH, SHT_HASH)};
    if (!tables.symbols)
        return;
    tables.first_hashed = find_first_hashed(&tables, output->program->dynamic_symbols.count);
    bool has_moved = add_old_symbols(&tables);
    add_shadows(&tables);
    if (has_moved || tables.shadowed.count)
        write_symbol_table(&tables);
    if (tables.shadowed.count && tables.versions)
        write_versions(&tables);
    if (tables.shadowed.count && tables.gnu_hash)
        write_gnu_hash(&tables);
    if (tables.shadowed.count && tables.sysv_hash)
        write_sysv_hash(&tables);
    VEC_FREE(&tables.entries);
    VEC_FREE(&tables.shadowed);
}
