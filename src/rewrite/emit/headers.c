// Makes room for more program headers, and writes them.
//
// The table has to grow where it is: older kernels and every strip assume that it follows the ELF
// header. What lies next is the interpreter's name and the notes, which slide up and stay in the
// first page, where a core dump keeps them. The dynamic tables that they run into move to the new
// segment. A static program has nothing that can move, so there the notes themselves go, one
// segment holds both code and data, and headers that say nothing new are dropped.
#include "rewrite/emit/output.h"

static const int64_t table_tags[] = {DT_HASH,   DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM,
                                     DT_VERDEF, DT_VERNEED,  DT_RELA,   DT_JMPREL};

static bool is_slidable(const Section *section)
{
    return section->header.sh_type == SHT_NOTE || strcmp(section->name, ".interp") == 0;
}

static bool is_movable(const ElfFile *elf, const Section *section)
{
    // Some linkers let DT_RELASZ cover the PLT's relocations too, which then cannot be parted.
    const Elf64_Dyn *size = elf_dynamic(elf, DT_RELASZ);
    for (size_t i = 0; i < COUNT_OF(table_tags); i++) {
        const Elf64_Dyn *entry = elf_dynamic(elf, table_tags[i]);
        if (entry && entry->d_un.d_ptr == section->header.sh_addr)
            return table_tags[i] != DT_RELA ||
                   (size && size->d_un.d_val <= section->header.sh_size);
    }
    return is_slidable(section);
}

typedef struct {
    uint64_t offset;
    uint32_t index;
} Occupant;

typedef VEC(Occupant) Occupants;

static void list_occupants(const ElfFile *elf, Occupants *occupants)
{
    for (uint32_t i = 0; i < elf->sections.count; i++) {
        const Elf64_Shdr *header = &elf->sections.items[i].header;
        if (header->sh_type != SHT_NULL && header->sh_type != SHT_NOBITS && header->sh_size)
            VEC_PUSH(occupants, {header->sh_offset, i});
    }
    VEC_SORT(occupants, compare_by_key);
}

static size_t header_count(const Output *output)
{
    const HeaderPlan *plan = &output->headers;
    return plan->kept.count + 1 + plan->is_split + plan->needs_bss_segment +
           !elf_segment(&output->program->elf, PT_GNU_EH_FRAME);
}

static const Elf64_Phdr *header_segment(const ElfFile *elf)
{
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD && segment->p_offset == 0 && segment->p_filesz)
            return segment;
    return NULL;
}

static bool try_plan(Output *output, const Occupants *occupants, bool slides)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    plan->slid.count = plan->evicted.count = 0;
    uint64_t end = elf->header.e_phoff + header_count(output) * sizeof(Elf64_Phdr);
    uint64_t distance = 0;  // all slide together, so that a segment's notes stay side by side
    bool in_run = true;
    VEC_EACH (occupant, occupants) {
        const Section *section = &elf->sections.items[occupant->index];
        if (occupant->offset >= end &&
            !(in_run && is_slidable(section) && occupant > occupants->items))
            break;
        in_run &= is_slidable(section);
        if (!section_is_loaded(section) || !is_movable(elf, section) ||
            (!in_run && section->header.sh_type == SHT_NOTE && slides))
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
    const Elf64_Phdr *first = header_segment(elf);
    const Elf64_Phdr *sharer = elf_load_at(elf, first->p_vaddr + PAGE_BYTES - 1);
    return end <= first->p_filesz ||
           (end <= PAGE_BYTES && first->p_filesz == first->p_memsz && !sharer &&
            elf_end_address(elf) > first->p_vaddr + PAGE_BYTES);
}

// Drops the least useful of the old headers. False if all are needed.
static bool drop_header(const ElfFile *elf, Segments *kept)
{
    const Section *property = elf_section(elf, ".note.gnu.property");
    Elf64_Phdr *victim = NULL;
    int best = 0;
    VEC_EACH (segment, kept) {
        int uselessness = segment->p_type == PT_NULL ? 4 : segment->p_type == PT_NOTE;
        if (segment->p_type == PT_NOTE && property &&
            segment->p_vaddr == property->header.sh_addr &&
            segment->p_filesz == property->header.sh_size)
            uselessness = 3;
        if (segment->p_type == PT_PHDR && !elf_segment(elf, PT_DYNAMIC))
            uselessness = 2;
        if (uselessness > best) {
            best = uselessness;
            victim = segment;
        }
    }
    if (victim)
        memmove(victim, victim + 1, (size_t)(&VEC_POP(kept) - victim) * sizeof *victim);
    return victim != NULL;
}

static bool find_plan(Output *output, const Occupants *occupants)
{
    HeaderPlan *plan = &output->headers;
    plan->is_split = true;
    if (try_plan(output, occupants, true))
        return true;
    plan->is_split = false;
    do {
        if (try_plan(output, occupants, true) || try_plan(output, occupants, false))
            return true;
    } while (drop_header(&output->program->elf, &plan->kept));
    return false;
}

Error *plan_headers(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    const Elf64_Phdr *last = elf_load_at(elf, elf_end_address(elf) - 1);
    plan->needs_bss_segment =
        output->bss.end > output->bss.start && (!last || !(last->p_flags & PF_W));
    VEC_APPEND(&plan->kept, elf->segments.items, elf->segments.count);
    Occupants occupants = {0};
    list_occupants(elf, &occupants);
    bool found = elf->header.e_phoff == sizeof(Elf64_Ehdr) && header_segment(elf) &&
                 find_plan(output, &occupants);
    VEC_FREE(&occupants);
    return found ? NULL : bad_input(elf, "has no room for another program header; relink it");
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
static void follow_section(Output *output, uint32_t index, Segments *headers)
{
    const ElfFile *elf = &output->program->elf;
    const Elf64_Shdr *old = &elf->sections.items[index].header;
    const Elf64_Shdr *now = &output->sections.items[index].header;
    for (size_t i = 0; i < COUNT_OF(table_tags); i++) {
        const Elf64_Dyn *entry = elf_dynamic(elf, table_tags[i]);
        if (entry && entry->d_un.d_ptr == old->sh_addr)
            set_dynamic_tag(output, table_tags[i], now->sh_addr);
    }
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
        if (segment->p_type == PT_PHDR)
            segment->p_filesz = segment->p_memsz = header_count(output) * sizeof *segment;
        VEC_PUSH(&headers, segment->p_type == PT_GNU_EH_FRAME ? frames : *segment);
        if (segment == last_load)
            add_new_loads(output, &headers);
    }
    if (!elf_segment(&output->program->elf, PT_GNU_EH_FRAME))
        VEC_PUSH(&headers, frames);
    uint8_t *table = output->file.items + sizeof(Elf64_Ehdr);
    VEC_EACH (header, &headers)
        memcpy(table + (header - headers.items) * sizeof *header, header, sizeof *header);
    store_uint(output->file.items + offsetof(Elf64_Ehdr, e_phnum), headers.count, 2);
    VEC_FREE(&headers);
    VEC_FREE(&old);
}
