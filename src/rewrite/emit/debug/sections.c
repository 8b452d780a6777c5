// Finds the input's debug information, and adds its translation to the output. If that cannot be
// made, the output has none.
#include "rewrite/emit/debug/frames.h"
#include "rewrite/emit/debug/translation.h"

enum {
    // Real files take under 3 for each byte.
    WORK_PER_BYTE = 32,
    WORK_FOR_ANY_FILE = 1 << 24,
};

#define FRAMES ".debug_frame"
#define ALT_LINK ".gnu_debugaltlink"

// Nothing in these depends on where code or entries are. The indexes of names do, and are left out.
static const char *const unchanged_sections[] = {
    ".debug_str", ".debug_line_str", ".debug_str_offsets", ".debug_addr", ".debug_macinfo",
    ".debug_sup", ALT_LINK};

static bool translate(Translation *all, const Output *output)
{
    address_map_init(&all->map, output);
    uint64_t size = all->map.copied.count;
    for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        size += all->old.bytes[kind].size;
    all->work_left = WORK_FOR_ANY_FILE + WORK_PER_BYTE * size;
    translate_lines(all);
    translate_macros(all);
    translate_units(all);
    address_map_deinit(&all->map);
    for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        all->failed |= all->new[kind].count > UINT32_MAX;
    return !all->failed;
}

static void translation_deinit(Translation *all)
{
    debug_sections_deinit(&all->old);
    for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
        VEC_FREE(&all->new[kind]);
    map_deinit(&all->line_tables);
    map_deinit(&all->name_counts);
    die_references_deinit(&all->references);
    VEC_FREE(&all->entries);
    VEC_FREE(&all->mapped);
}

// What came from a separate file goes to one.
static Buffer *file_for(Output *output, const ElfFile *source)
{
    if (source == &output->program->elf)
        return &output->file;
    if (!output->debug_file.count)
        buffer_fill(&output->debug_file, 0, sizeof(Elf64_Ehdr));
    return &output->debug_file;
}

// In the output it takes over the number of the input's section, so that `strip` drops the old
// bytes too.
static void put_section(Output *output, const Buffer *file, const char *name, Elf64_Shdr header,
                        size_t start)
{
    const ElfFile *elf = &output->program->elf;
    const Section *old = debug_section(elf, name);
    header.sh_offset = start;
    header.sh_size = file->count - start;
    if (file == &output->debug_file)
        VEC_PUSH(&output->debug_sections, {header, name});
    else if (old)
        output->sections.items[old - elf->sections.items] = (Section){header, name};
    else
        VEC_PUSH(&output->sections, {header, name});
}

static void write_translated(Output *output, Buffer *file, const char *name, const Buffer *bytes,
                             Compression compression)
{
    buffer_align(file, 8);
    size_t start = file->count;
    Elf64_Shdr header = {.sh_type = SHT_PROGBITS, SHF_COMPRESSED, .sh_addralign = 8};
    if (!debug_section_compress(file, bytes, compression)) {
        header = (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_addralign = 1};
        buffer_bytes(file, bytes->items, bytes->count);
    }
    put_section(output, file, name, header, start);
}

// The path to the file that dwz shares between programs may be relative to the debug file's.
static void write_alt_link_folder(Buffer *out, const ElfFile *source, Cursor link)
{
    char *real = cursor_string(&link)[0] == '/' ? NULL : realpath(source->path, NULL);
    if (real)
        buffer_bytes(out, real, (size_t)(path_name(real) - real));
    free(real);
}

static void write_unchanged(Output *output, const ElfFile *source, const char *name)
{
    const Section *section = debug_section(source, name);
    if (!section)
        return;
    bool is_alt_link = strcmp(name, ALT_LINK) == 0;
    if (source == &output->program->elf && !is_alt_link) {
        output->sections.items[section - source->sections.items] = *section;
        return;
    }
    Buffer *file = file_for(output, source);
    Cursor bytes = elf_section_bytes(source, section);
    buffer_align(file, 8);
    size_t start = file->count;
    if (is_alt_link)
        write_alt_link_folder(file, source, bytes);
    buffer_bytes(file, bytes.data, bytes.size);
    Elf64_Shdr header = {.sh_type = SHT_PROGBITS,
                         section->header.sh_flags & (SHF_COMPRESSED | SHF_MERGE | SHF_STRINGS),
                         .sh_addralign = section->header.sh_flags & SHF_COMPRESSED ? 8 : 1,
                         section->header.sh_entsize};
    VEC_PUSH(&output->names, xstrdup(section->name));
    put_section(output, file, VEC_LAST(&output->names), header, start);
}

// valgrind gives lines only within the one section that is called .text, which can hold either the
// old code or the copies. An empty .hone.text remains, as the mark of an output.
static void make_copies_text(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const Section *old = elf_section(elf, ".text");
    if (old)
        output_retire_section(output, (uint32_t)(old - elf->sections.items));
    Elf64_Shdr *hot = &output->sections.items[output->code_sections[FRAGMENT_HOT]].header;
    Section *text = &output->sections.items[output->code_sections[FRAGMENT_COLD]];
    hot->sh_size = text->header.sh_addr + text->header.sh_size - hot->sh_addr;
    *text = (Section){*hot, ".text"};
    hot->sh_size = 0;
    output->code_sections[FRAGMENT_HOT] = output->code_sections[FRAGMENT_COLD];
}

static void write_from(Output *output, const ElfFile *source)
{
    Translation all = {0};
    if (debug_sections_read(source, &all.old) && translate(&all, output)) {
        for (DebugKind kind = 0; kind < DEBUG_SECTION_COUNT; kind++)
            if (all.new[kind].count)
                write_translated(output, file_for(output, source), debug_section_name(kind),
                                 &all.new[kind], all.old.compression);
        for (size_t i = 0; i < COUNT_OF(unchanged_sections); i++)
            write_unchanged(output, source, unchanged_sections[i]);
        make_copies_text(output);
    }
    translation_deinit(&all);
}

static void write_debug_frame(Output *output, const ElfFile *source)
{
    SectionContents old;
    Buffer bytes = {0};
    if (debug_section_read(source, debug_section(source, FRAMES), &old) && old.bytes.size &&
        extend_debug_frame(output, old.bytes, &bytes))
        write_translated(output, file_for(output, source), FRAMES, &bytes, old.compression);
    VEC_FREE(&bytes);
    free(old.owned);
}

static bool has_debug_info(const ElfFile *elf)
{
    return debug_section(elf, debug_section_name(DEBUG_INFO)) != NULL;
}

// Translating a distribution's debug file takes three times as long as the rewrite, which is not
// worth it for a copy that is only for training or testing.
static bool is_wanted(const Output *output, const DebugFile *debug)
{
    bool is_system = starts_with(debug->path, SYSTEM_DEBUG_FOLDER);
    return !is_system || !(output->counting || output->is_stressed);
}

// The file whose debug information is to be translated, or NULL. Close `separate` either way.
static const ElfFile *find_source(const Output *output, DebugFile *separate)
{
    const ElfFile *elf = &output->program->elf;
    *separate = (DebugFile){0};
    if (output->no_debug_info)
        return NULL;
    if (has_debug_info(elf))
        return elf;
    debug_file_open(elf, separate);
    bool found = separate->path && is_wanted(output, separate) && has_debug_info(&separate->elf);
    return found ? &separate->elf : NULL;
}

void write_debug_info(Output *output)
{
    DebugFile separate;
    const ElfFile *source = find_source(output, &separate);
    if (source)
        write_from(output, source);
    // A file may have been stripped of all but this section.
    if (!output->no_debug_info)
        write_debug_frame(output,
                          source && debug_section(source, FRAMES) ? source : &output->program->elf);
    if (output->debug_file.count)
        add_debug_link(output);
    debug_file_close(&separate);
}

bool keeps_debug_info(const Output *output)
{
    DebugFile separate;
    bool found = find_source(output, &separate) != NULL;
    debug_file_close(&separate);
    return found;
}
