#include "rewrite/full_names.h"

#include "elf/symbols.h"
#include "text/matcher.h"

// Only its symbols are read, since most of a program's libraries are never rewritten. A file that
// cannot be read is reported by whatever comes to rewrite it.
static void offer_file(Matcher *matcher, const char *path)
{
    ElfFile elf = {0};
    Symbols symbols = {0};
    Error *error = elf_open(path, &elf);
    if (!error) {
        elf_read_symbols(&elf, elf_section_of_type(&elf, SHT_SYMTAB), &symbols);
        elf_read_symbols(&elf, elf_section_of_type(&elf, SHT_DYNSYM), &symbols);
    }
    VEC_EACH (symbol, &symbols)
        if (symbol_is_function(symbol) && symbol_is_defined(symbol))
            matcher_offer_symbol(matcher, 0, symbol->name, 0);
    error_destroy(error);
    VEC_FREE(&symbols);
    elf_deinit(&elf);
}

static void add_names(StringVec *names, const StringVec *patterns)
{
    VEC_EACH (pattern, patterns)
        if (!may_be_glob(*pattern))
            VEC_PUSH(names, *pattern);
}

void note_full_names(FunctionFilter *filter, const StringVec *paths)
{
    StringVec names = {0};
    add_names(&names, &filter->only);
    add_names(&names, &filter->skip);
    Matcher matcher = matcher_of(names.items, names.count);
    for (size_t i = 0; names.count && paths->count > 1 && i < paths->count; i++)
        offer_file(&matcher, paths->items[i]);
    VEC_EACH (pattern, &matcher.patterns)
        if (pattern->fit >= FIT_UNCALLED)
            map_at(&filter->full_names, key_of_text(pattern->text));
    matcher_deinit(&matcher);
    VEC_FREE(&names);
}
