// The steps that build the output, in order, with those too small for a file of their own.
#include "rewrite/emit/output.h"

#include "elf/original.h"
#include "runtime/trace/session.h"

enum {
    // Less than this is within reach of the TLB as it is.
    MIN_HUGE_CODE = 256 << 10,
};

static Error *start_output(Output *output)
{
    const Program *program = output->program;
    const ElfFile *elf = &program->elf;
    output->by_function = xcalloc(program->functions.count, sizeof(Image *));
    size_t new_bytes = 0;
    size_t hot_bytes = 0;
    VEC_EACH (image, &output->images) {
        output->by_function[(*image)->function - program->functions.items] = *image;
        hot_bytes += (*image)->fragments[FRAGMENT_HOT].size;
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
            new_bytes += (*image)->fragments[kind].size;
    }
    VEC_RESERVE(&output->file, 2 * (elf->size + new_bytes));
    buffer_bytes(&output->file, elf->data, elf->size);
    VEC_APPEND(&output->sections, elf->sections.items, elf->sections.count);
    TRY(plan_headers(output));

    const Elf64_Phdr *table = &output->headers.table;
    uint64_t end = align_up(MAX(elf_end_address(elf), table->p_vaddr + table->p_memsz), PAGE_BYTES);
    output->bss = (Range){end, end};
    if (output->counting)
        output->bss.end += COUNTS_OFFSET + SHARD_SPAN + counts_size(&output->counting->header);
    if (output->session)
        output->bss.end +=
            align_up(LINK_MUTES + output->traced_functions * sizeof(uint16_t), PAGE_BYTES);
    bool is_huge = output->wants_huge_pages && hot_bytes >= MIN_HUGE_CODE;
    output->code_page = is_huge ? HUGE_PAGE_BYTES : PAGE_BYTES;
    buffer_align(&output->file, output->code_page);
    output->bias = align_up(output->bss.end, output->code_page) - output->file.count;
    return NULL;
}

static void add_bss_section(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const Elf64_Phdr *last = elf_load_at(elf, elf_end_address(elf) - 1);
    Elf64_Shdr header = {.sh_type = SHT_NOBITS,
                         SHF_ALLOC | SHF_WRITE,
                         output->bss.start,
                         .sh_size = output->bss.end - output->bss.start,
                         .sh_addralign = PAGE_BYTES};
    header.sh_offset = last ? last->p_offset + last->p_filesz : 0;
    if (header.sh_size)
        VEC_PUSH(&output->sections, {header, ".hone.bss"});
}

// These describe the old code alone. A debugger that trusted their lines would plant a breakpoint
// inside an entry jump.
static bool is_stale(const Section *section)
{
    static const char *const prefixes[] = {".debug_", ".zdebug_", ".gnu_debug", ".gdb_index",
                                           ".stab"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(section->name, prefixes[i]))
            return true;
    return section->header.sh_type == SHT_RELA || section->header.sh_type == SHT_SYMTAB_SHNDX;
}

static void retire_stale_sections(Output *output)
{
    const Sections *old = &output->program->elf.sections;
    for (uint32_t i = 1; i < old->count; i++)
        if (!(old->items[i].header.sh_flags & SHF_ALLOC) && is_stale(&old->items[i]))
            output_retire_section(output, i);
}

static void write_section_table(Output *output)
{
    Buffer *file = &output->file;
    Elf64_Shdr *table = &output->sections.items[output->program->elf.header.e_shstrndx].header;
    table->sh_offset = file->count;
    VEC_EACH (section, &output->sections) {
        section->header.sh_name = (uint32_t)(file->count - table->sh_offset);
        buffer_string(file, section == output->sections.items ? "" : section->name);
    }
    table->sh_size = file->count - table->sh_offset;
    buffer_align(file, 8);
    store_uint(file->items + offsetof(Elf64_Ehdr, e_shoff), file->count, 8);
    store_uint(file->items + offsetof(Elf64_Ehdr, e_shnum), output->sections.count, 2);
    VEC_EACH (section, &output->sections)
        buffer_bytes(file, &section->header, sizeof section->header);
}

// The build ID in the output, wherever its note has moved to.
static Cursor find_build_id(const Output *output)
{
    ElfFile view = {
        .data = output->file.items, .size = output->file.count, .sections = output->sections};
    return elf_build_id(&view);
}

// For now each byte differs from the original's at its offset, which need not be in the old ID, so
// that the record of the original covers them all.
static void void_build_id(Output *output)
{
    const ElfFile *original = &output->program->elf;
    Cursor id = find_build_id(output);
    for (size_t i = 0; i < id.size; i++) {
        size_t at = (size_t)(id.data + i - output->file.items);
        if (at < original->size)
            output->file.items[at] = (uint8_t)~original->data[at];
    }
}

static void write_build_id(Output *output)
{
    Cursor id = find_build_id(output);
    Hash hash = hash_bytes(output->file.items, output->file.count);
    for (size_t i = 0; i < id.size; i++)
        output->file.items[id.data + i - output->file.items] = hash.bytes[i % sizeof hash.bytes];
}

static void write_original_section(Output *output)
{
    Buffer record = {0};
    const ElfFile *elf = &output->program->elf;
    record_original(elf->data, elf->size, output->file.items, &record);
    size_t start = output->file.count;
    buffer_bytes(&output->file, record.items, record.count);
    output_add_section(output, ORIGINAL_SECTION,
                       (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_addralign = 1}, start);
    VEC_FREE(&record);
}

// Only glibc's loader is sure to have made the system calls with which the runtime looks for a
// seccomp filter.
static bool can_ask_for_huge_pages(const ElfFile *elf)
{
    static const char glibc[] = "libc.so.6";
    const Section *names = elf_section(elf, ".dynstr");
    if (!names || !elf_dynamic(elf, DT_INIT))
        return false;
    Cursor in = elf_section_bytes(elf, names);
    return in.size && memmem(in.data, in.size, glibc, sizeof glibc);
}

Error *build_output(Output *output)
{
    TRY(start_output(output));
    if (output->counting)
        TRY(runtime_load(RUNTIME_COUNTING, &output->runtime));
    else if (output->session)
        TRY(runtime_load(RUNTIME_TRACING, &output->runtime));
    else if (output->code_page > PAGE_BYTES && can_ask_for_huge_pages(&output->program->elf))
        TRY(runtime_load(RUNTIME_HUGE_PAGES, &output->runtime));
    plan_entry_patches(output->program, &output->images, &output->patches);
    add_bss_section(output);
    place_code(output);
    place_tables(output);
    write_evicted_sections(output);
    write_dynamic_symbols(output);
    write_frames(output);
    // From here on nothing that is loaded changes its size or address.
    TRY(link_images(output));
    move_pointers(output);
    write_entry_patches(output);
    write_headers(output);
    if (output->runtime.code.size)
        configure_runtime(output);
    retire_stale_sections(output);
    write_debug_info(output);
    write_probe_notes(output);
    write_symbols(output);
    void_build_id(output);
    write_original_section(output);
    write_section_table(output);
    write_build_id(output);
    return NULL;
}

void output_deinit(Output *output)
{
    VEC_FREE(&output->file);
    free(output->by_function);
    VEC_FREE(&output->patches);
    header_plan_deinit(&output->headers);
    runtime_deinit(&output->runtime);
    VEC_FREE(&output->sections);
    string_vec_free(&output->names);
}
