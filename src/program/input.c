#include "program/input.h"

#include "elf/original.h"

static Error *load(const char *path, unsigned threads, const ElfFile *elf, Input *input)
{
    if (!is_rewritten(elf))
        return program_load(path, elf->data, elf->size, threads, &input->program);
    TRY(recover_original(elf, &input->original));
    return program_load(path, input->original.items, input->original.count, threads,
                        &input->program);
}

Error *input_load(const char *path, const uint8_t *data, size_t size, unsigned threads,
                  Input *input)
{
    ElfFile elf;
    Error *error = elf_parse(path, data, size, &elf);
    if (!error)
        error = refuse_unsafe_kind(&elf);
    if (!error)
        error = load(path, threads, &elf, input);
    elf_deinit(&elf);
    return error;
}

Error *input_open(const char *path, unsigned threads, Input *input)
{
    *input = (Input){0};
    TRY(file_map(path, &input->file));
    return input_load(path, input->file.data, input->file.size, threads, input);
}

void input_close(Input *input)
{
    program_close(&input->program);
    VEC_FREE(&input->original);
    file_unmap(&input->file);
}

static bool defines(const ElfFile *elf, const char *const *names, size_t count)
{
    Symbols symbols = {0};
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_DYNSYM), &symbols);
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_SYMTAB), &symbols);
    bool found = false;
    VEC_EACH (symbol, &symbols)
        for (size_t i = 0; i < count && symbol_is_defined(symbol); i++)
            found |= strcmp(symbol->name, names[i]) == 0;
    VEC_FREE(&symbols);
    return found;
}

static bool has_section_ending(const ElfFile *elf, const char *ending)
{
    VEC_EACH (section, &elf->sections) {
        const char *found = strstr(section->name, ending);
        if (found && strcmp(found, ending) == 0)
            return true;
    }
    return false;
}

static bool has_appended_data(const ElfFile *elf)
{
    uint64_t end = elf->header.e_shoff + elf->sections.count * sizeof(Elf64_Shdr);
    VEC_EACH (section, &elf->sections)
        if (elf_section_bytes(elf, section).size)
            end = MAX(end, section->header.sh_offset + section->header.sh_size);
    VEC_EACH (segment, &elf->segments)
        end = MAX(end, segment->p_offset + segment->p_filesz);
    while (end < elf->size && elf->data[end] == 0)
        end++;
    return end < elf->size;
}

Error *refuse_unsafe_kind(const ElfFile *elf)
{
    static const char *const loader[] = {"_rtld_global", "__dls2b", "_dlstart"};
    static const char *const self_check[] = {"BORINGSSL_bcm_text_hash", "FIPS_text_start"};
    if (elf->sections.count == 0)
        return bad_input(elf, "has no section headers: it is packed, or was cut down by sstrip");
    if (has_section_ending(elf, ".gopclntab") || has_section_ending(elf, ".go.buildinfo") ||
        has_section_ending(elf, ".note.go.buildid"))
        return bad_input(elf, "is a Go program, whose runtime keeps its own tables of code "
                              "addresses; it cannot be rewritten");
    if (elf_dynamic(elf, DT_SONAME) && defines(elf, loader, COUNT_OF(loader)))
        return bad_input(elf, "is the dynamic loader; it cannot be rewritten");
    if (elf_section(elf, ".note.fdo.integrity") || elf_section(elf, ".rodata1.hmac") ||
        defines(elf, self_check, COUNT_OF(self_check)))
        return bad_input(elf, "checks its own bytes as it starts; it cannot be rewritten");
    if (has_appended_data(elf))
        return bad_input(elf, "has a payload or signature appended, which it may look for at its "
                              "end; it cannot be rewritten");
    return NULL;
}

Error *check_rewritable(const char *path)
{
    ElfFile elf;
    Error *error = elf_open(path, &elf);
    if (!error)
        error = refuse_unsafe_kind(&elf);
    elf_deinit(&elf);
    return error;
}
