// The steps that build the output, in order, with those too small for a file of their own.
#include "rewrite/emit/output.h"

#include "elf/original.h"
#include "elf/origins.h"
#include "rewrite/emit/movable.h"
#include "runtime/trace/session.h"

enum {
    // A huge page is all in memory or not at all, so code that ran must fill this much of it.
    MIN_HUGE_CODE = HUGE_PAGE_BYTES / 4 * 3,
    MIN_SPENT_BYTES = 128 << 10,  // that are worth the system calls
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
        hot_bytes += (*image)->executed.count || output->counting
                         ? (*image)->fragments[FRAGMENT_HOT].size
                         : 0;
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
    if (output->wants_huge_pages)
        output->huge_bytes =
            (hot_bytes + HUGE_PAGE_BYTES - MIN_HUGE_CODE) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    output->code_page = output->huge_bytes ? HUGE_PAGE_BYTES : PAGE_BYTES;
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

static void write_origins_section(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    OriginRuns runs = {0};
    uint64_t end = 0;
    VEC_EACH (image, &output->images)
        for (const Fragment *f = (*image)->fragments; f < (*image)->fragments + FRAGMENT_COUNT;
             f++) {
            VEC_EACH (span, &f->spans)
                if (span->offset < (span == &VEC_LAST(&f->spans) ? f->size : span[1].offset))
                    VEC_PUSH(&runs, {f->code.address + span->offset, span_origin(*image, span)});
            end = f->size ? MAX(end, f->code.address + f->size) : end;
        }
    VEC_PUSH(&runs, {end, 0});
    VEC_SORT(&runs, compare_by_key);
    size_t start = output->file.count;
    record_origins(&runs, hash_bytes(elf->data, elf->size), &output->file);
    output_add_section(output, ORIGINS_SECTION,
                       (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_addralign = 1}, start);
    VEC_FREE(&runs);
}

// Only glibc's loader is sure to have made the system calls with which the runtime looks for a
// seccomp filter.
static bool can_advise_kernel(const ElfFile *elf)
{
    return uses_glibc(elf) && elf_dynamic(elf, DT_INIT);
}

// They are pages of the file that nothing has changed, so a later reader finds them as they were.
static Range spent_relocations(const Output *output)
{
    const ElfFile *elf = &output->program->elf;
    for (size_t i = 0; output->releases_relocations && i < elf->sections.count; i++) {
        const Elf64_Shdr *table = &output->sections.items[i].header;
        if (table->sh_size >= MIN_SPENT_BYTES && !(table->sh_flags & SHF_WRITE) &&
            table_tag(elf, &elf->sections.items[i]) == DT_RELA && can_advise_kernel(elf))
            return (Range){align_up(table->sh_addr, PAGE_BYTES),
                           (table->sh_addr + table->sh_size) / PAGE_BYTES * PAGE_BYTES};
    }
    return (Range){0};
}

static Error *load_runtime(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    if (heap_is_chosen(&output->heap) && !can_choose_heap(elf))
        return bad_input(elf, "is not a program that uses glibc's shared library");
    if (output->counting)
        return runtime_load(RUNTIME_COUNTING, &output->runtime);
    if (output->session)
        return runtime_load(RUNTIME_TRACING, &output->runtime);
    bool is_tuned = output->heap.settings || spent_relocations(output).end ||
                    (output->huge_bytes && can_advise_kernel(elf));
    return is_tuned ? runtime_load(RUNTIME_TUNING, &output->runtime) : NULL;
}

Error *build_output(Output *output)
{
    TRY(start_output(output));
    TRY(load_runtime(output));
    plan_entry_patches(output->program, &output->images, &output->patches);
    add_bss_section(output);
    place_code(output);
    place_tables(output);
    write_evicted_sections(output);
    write_dynamic_symbols(output);
    if (output->heap.allocator)
        write_allocator_name(output);
    write_frames(output);
    // From here on nothing that is loaded changes its size or address.
    TRY(link_images(output));
    move_pointers(output);
    write_entry_patches(output);
    write_headers(output);
    output->spent = spent_relocations(output);
    if (output->runtime.code.size)
        configure_runtime(output);
    if (output->heap.allocator)
        TRY(need_allocator(output));
    retire_stale_sections(output);
    write_debug_info(output);
    write_probe_notes(output);
    write_symbols(output);
    if (!output->counting && !output->session && !output->is_stressed)
        write_origins_section(output);
    void_build_id(output);
    write_original_section(output);
    write_section_table(&output->file, &output->sections, output->program->elf.header.e_shstrndx);
    write_build_id(output);
    if (output->debug_file.count)
        finish_debug_file(output);
    return NULL;
}

void output_deinit(Output *output)
{
    VEC_FREE(&output->file);
    VEC_FREE(&output->debug_file);
    VEC_FREE(&output->debug_sections);
    free(output->by_function);
    VEC_FREE(&output->patches);
    header_plan_deinit(&output->headers);
    runtime_deinit(&output->runtime);
    VEC_FREE(&output->sections);
    string_vec_free(&output->names);
}
