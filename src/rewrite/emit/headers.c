// Makes room for more program headers, and writes them.
//
// The table is best grown where it is, since those who read a core dump or a build ID look only at
// the first page. What lies next is the interpreter's name and the notes, which slide up. The
// dynamic tables that they run into move to the new segment. Where that is not enough, as in
// a static program, the notes themselves go, one segment holds both code and data, and headers that
// say nothing new are dropped.
//
// If the program may refer to any of that, or the table is not at the start, nothing moves, and a
// new table is placed apart.
#include "rewrite/emit/movable.h"
#include "rewrite/emit/output.h"

typedef struct {
    uint64_t offset;
    uint32_t index;
    bool is_movable;
} Occupant;

typedef VEC(Occupant) Occupants;

static void list_occupants(const Program *program, Occupants *occupants)
{
    const ElfFile *elf = &program->elf;
    Bitmap targets = find_first_page_targets(program);
    for (uint32_t i = 0; i < elf->sections.count; i++) {
        const Section *section = &elf->sections.items[i];
        if (elf_section_bytes(elf, section).size)
            VEC_PUSH(occupants, {section->header.sh_offset, i, is_movable(elf, &targets, section)});
    }
    VEC_SORT(occupants, compare_by_key);
    bitmap_destroy(&targets);
}

static size_t table_size(const Output *output)
{
    const HeaderPlan *plan = &output->headers;
    size_t count = plan->kept.count + 1 + plan->is_split + plan->needs_bss_segment +
                   (plan->is_apart ? 2 : 0) + !elf_segment(&output->program->elf, PT_GNU_EH_FRAME);
    return count * sizeof(Elf64_Phdr);
}

static bool try_plan(Output *output, const Occupants *occupants, bool slides)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    plan->slid.count = plan->evicted.count = 0;
    uint64_t end = elf->header.e_phoff + table_size(output);
    uint64_t distance = 0;  // all slide together, so that a segment's notes stay side by side
    bool in_run = true;
    VEC_EACH (occupant, occupants) {
        const Section *section = &elf->sections.items[occupant->index];
        if (occupant->offset >= end &&
            !(in_run && has_own_header(section) && occupant > occupants->items))
            break;
        in_run &= has_own_header(section);
        if (!occupant->is_movable || (!in_run && section->header.sh_type == SHT_NOTE && slides))
            return false;
        if (!slides || !in_run) {
            VEC_PUSH(&plan->evicted, occupant->index);
            continue;
        }
        if (plan->slid.count == 0) {
            distance = align_up(end - occupant->offset, 8);
            plan->slid_to = occupant->offset + distance;
        }
        VEC_PUSH(&plan->slid, occupant->index);
        end = occupant->offset + section->header.sh_size + distance;
    }
    plan->header_bytes = end;
    // A segment that holds only headers and notes may grow to the end of its page.
    const Elf64_Phdr *first = elf_segment(elf, PT_LOAD);
    const Elf64_Phdr *sharer = elf_load_at(elf, first->p_vaddr + PAGE_BYTES - 1);
    return end <= first->p_filesz ||
           (end <= PAGE_BYTES && first->p_filesz == first->p_memsz && !sharer &&
            elf_end_address(elf) > first->p_vaddr + PAGE_BYTES);
}

static void remove_header(Segments *kept, Elf64_Phdr *victim)
{
    memmove(victim, victim + 1, (size_t)(&VEC_POP(kept) - victim) * sizeof *victim);
}

// Drops the least useful of the old headers that say nothing new. False if there is none.
static bool drop_header(const ElfFile *elf, Segments *kept)
{
    const Elf64_Phdr *property = elf_segment(elf, PT_GNU_PROPERTY);
    Elf64_Phdr *victim = NULL;
    int best = 0;
    VEC_EACH (segment, kept) {
        int uselessness = segment->p_type == PT_NULL ? 3 : 0;
        if (segment->p_type == PT_NOTE && property && segment->p_vaddr == property->p_vaddr &&
            segment->p_filesz == property->p_filesz)
            uselessness = 2;
        if (segment->p_type == PT_PHDR && !elf_segment(elf, PT_DYNAMIC))
            uselessness = 1;
        if (uselessness > best) {
            best = uselessness;
            victim = segment;
        }
    }
    if (victim)
        remove_header(kept, victim);
    return victim != NULL;
}

// gold has no PT_GNU_PROPERTY. Its note of properties reads the same at the other notes' alignment.
static bool join_notes(const ElfFile *elf, Segments *kept)
{
    const Section *property = elf_section(elf, ".note.gnu.property");
    for (size_t i = 1; property && i < kept->count; i++) {
        Elf64_Phdr *first = &kept->items[i - 1];
        Elf64_Phdr *second = first + 1;
        if (first->p_type != PT_NOTE || second->p_type != PT_NOTE ||
            first->p_vaddr != property->header.sh_addr ||
            first->p_filesz != property->header.sh_size ||
            first->p_vaddr + first->p_filesz != second->p_vaddr)
            continue;
        first->p_memsz = first->p_filesz += second->p_filesz;
        first->p_align = second->p_align;
        remove_header(kept, second);
        return true;
    }
    return false;
}

static bool find_plan(Output *output, const Occupants *occupants)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    plan->is_split = true;
    if (try_plan(output, occupants, true))
        return true;
    plan->is_split = false;
    do {
        if (try_plan(output, occupants, true) || try_plan(output, occupants, false))
            return true;
    } while (drop_header(elf, &plan->kept) || join_notes(elf, &plan->kept));
    return false;
}

static bool plan_in_place(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const Elf64_Phdr *first = elf_segment(elf, PT_LOAD);
    if (elf->header.e_phoff != sizeof(Elf64_Ehdr) || first->p_offset || !first->p_filesz)
        return false;
    Occupants occupants = {0};
    list_occupants(output->program, &occupants);
    bool found = find_plan(output, &occupants);
    VEC_FREE(&occupants);
    return found;
}

Error *plan_headers(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    bool has_bss = output->counting || output->session;
    const Elf64_Phdr *last = elf_load_at(elf, elf_end_address(elf) - 1);
    plan->needs_bss_segment = has_bss && (!last || !(last->p_flags & PF_W));
    VEC_APPEND(&plan->kept, elf->segments.items, elf->segments.count);
    if (plan_in_place(output)) {
        plan->table = segment_from_header(elf, elf->header.e_phoff, table_size(output));
        return NULL;
    }
    header_plan_deinit(plan);
    *plan = (HeaderPlan){.is_split = true, .is_apart = true, .needs_bss_segment = has_bss};
    VEC_APPEND(&plan->kept, elf->segments.items, elf->segments.count);
    return place_headers_apart(output, table_size(output));
}

void header_plan_deinit(HeaderPlan *plan)
{
    VEC_FREE(&plan->kept);
    VEC_FREE(&plan->slid);
    VEC_FREE(&plan->evicted);
}

void write_evicted_sections(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const Elf64_Shdr *previous = NULL;
    VEC_EACH (index, &output->headers.evicted) {
        const Elf64_Shdr *old = &elf->sections.items[*index].header;
        Elf64_Shdr *header = &output->sections.items[*index].header;
        // Neighbours keep their distance, since one segment may cover several.
        if (previous && old->sh_offset - previous->sh_offset - previous->sh_size < 8)
            buffer_fill(&output->file, 0, old->sh_offset - previous->sh_offset - previous->sh_size);
        else
            buffer_fill(&output->file, 0, (old->sh_addr - output_align(output, 8)) % 8);
        header->sh_offset = output->file.count;
        header->sh_addr = header->sh_offset + output->bias;
        buffer_bytes(&output->file, elf->data + old->sh_offset, old->sh_size);
        previous = old;
    }
}

static void slide_sections(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const HeaderPlan *plan = &output->headers;
    VEC_EACH (index, &plan->slid) {
        Elf64_Shdr *header = &output->sections.items[*index].header;
        uint64_t distance =
            plan->slid_to - elf->sections.items[plan->slid.items[0]].header.sh_offset;
        memcpy(output->file.items + header->sh_offset + distance, elf->data + header->sh_offset,
               header->sh_size);
        header->sh_offset += distance;
        header->sh_addr += distance;
    }
}

void set_dynamic_tag(Output *output, int64_t tag, uint64_t value)
{
    const ElfFile *elf = &output->program->elf;
    uint64_t index = (uint64_t)(elf_dynamic(elf, tag) - elf->dynamic.items);
    uint64_t offset = elf_segment(elf, PT_DYNAMIC)->p_offset + index * sizeof(Elf64_Dyn);
    store_uint(output->file.items + offset + offsetof(Elf64_Dyn, d_un), value, 8);
}

// Points the dynamic tags and the headers that named a section at its new place.
// It gets the old one's number, by which other sections name it.
void replace_loader_table(Output *output, const Section *old, int64_t tag, uint64_t start)
{
    uint32_t index = (uint32_t)(old - output->program->elf.sections.items);
    uint32_t added = output_add_section(output, old->name, old->header, start);
    Section *sections = output->sections.items;
    Section table = sections[added];
    sections[added] = sections[index];
    sections[index] = table;
    output_retire_section(output, added);
    set_dynamic_tag(output, tag, start);
}

static void follow_section(Output *output, uint32_t index, Segments *headers)
{
    const ElfFile *elf = &output->program->elf;
    const Elf64_Shdr *old = &elf->sections.items[index].header;
    const Elf64_Shdr *now = &output->sections.items[index].header;
    int64_t tag = table_tag(elf, &elf->sections.items[index]);
    if (tag != DT_NULL)
        set_dynamic_tag(output, tag, now->sh_addr);
    for (size_t i = 0; i < headers->count; i++) {
        const Elf64_Phdr *before = &output->headers.kept.items[i];
        if (before->p_type != PT_LOAD && before->p_filesz && before->p_vaddr == old->sh_addr) {
            headers->items[i].p_offset = now->sh_offset;
            headers->items[i].p_vaddr = headers->items[i].p_paddr = now->sh_addr;
        }
    }
}

static Elf64_Phdr new_segment(const Output *output, uint32_t type, uint32_t flags, Range range)
{
    uint64_t size = range.end - range.start;
    return (Elf64_Phdr){type, flags, range.start - output->bias,      range.start, range.start,
                        size, size,  type == PT_LOAD ? PAGE_BYTES : 4};
}

static void add_new_loads(const Output *output, Segments *headers)
{
    const HeaderPlan *plan = &output->headers;
    if (plan->is_apart) {
        VEC_PUSH(headers, plan->anchor);
        VEC_PUSH(headers, plan->table);
    }
    if (plan->needs_bss_segment) {
        VEC_PUSH(headers, new_segment(output, PT_LOAD, PF_R | PF_W, output->bss));
        VEC_LAST(headers).p_offset = VEC_LAST(headers).p_filesz = 0;
    } else if (output->bss.end > output->bss.start) {
        VEC_LAST(headers).p_memsz = output->bss.end - VEC_LAST(headers).p_vaddr;
    }
    Range code = {output->code.start, plan->is_split ? output->code.end : output->data.end};
    VEC_PUSH(headers, new_segment(output, PT_LOAD, PF_R | PF_X, code));
    VEC_LAST(headers).p_align = output->code_page;
    if (plan->is_split)
        VEC_PUSH(headers, new_segment(output, PT_LOAD, PF_R, output->data));
}

void write_headers(Output *output)
{
    const HeaderPlan *plan = &output->headers;
    Segments old = {0};
    VEC_APPEND(&old, plan->kept.items, plan->kept.count);
    slide_sections(output);
    VEC_EACH (index, &plan->slid)
        follow_section(output, *index, &old);
    VEC_EACH (index, &plan->evicted)
        follow_section(output, *index, &old);

    const Elf64_Phdr *last_load = NULL;
    VEC_EACH (segment, &old)
        last_load = segment->p_type == PT_LOAD ? segment : last_load;
    const Elf64_Shdr *index = &output->sections.items[output->frame_header_section].header;
    Elf64_Phdr frames = new_segment(output, PT_GNU_EH_FRAME, PF_R,
                                    (Range){index->sh_addr, index->sh_addr + index->sh_size});
    Segments headers = {0};
    VEC_EACH (segment, &old) {
        if (segment->p_type == PT_LOAD && segment->p_offset == 0 && segment->p_filesz &&
            segment->p_filesz < plan->header_bytes)
            segment->p_filesz = segment->p_memsz = plan->header_bytes;
        if (segment->p_type == PT_PHDR) {
            *segment = plan->table;
            segment->p_type = PT_PHDR;
            segment->p_align = WORD_BYTES;
        }
        VEC_PUSH(&headers, segment->p_type == PT_GNU_EH_FRAME ? frames : *segment);
        if (segment == last_load)
            add_new_loads(output, &headers);
    }
    if (!elf_segment(&output->program->elf, PT_GNU_EH_FRAME))
        VEC_PUSH(&headers, frames);
    uint8_t *table = output->file.items + plan->table.p_offset;
    VEC_EACH (header, &headers)
        memcpy(table + (header - headers.items) * sizeof *header, header, sizeof *header);
    store_uint(output->file.items + offsetof(Elf64_Ehdr, e_phoff), plan->table.p_offset, 8);
    store_uint(output->file.items + offsetof(Elf64_Ehdr, e_phnum), headers.count, 2);
    VEC_FREE(&headers);
    VEC_FREE(&old);
}
