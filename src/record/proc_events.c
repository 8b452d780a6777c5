#include "record/proc_events.h"

#include "recording/binaries.h"

// The offset in `elf` of the code that belongs at `address`, given another mapping of that file.
static bool find_offset(const ElfFile *elf, const CodeMapping *other, uint64_t address,
                        uint64_t *offset)
{
    VEC_EACH (segment, &elf->segments) {
        uint64_t lead = segment->p_offset % PAGE_BYTES;
        if (segment->p_type != PT_LOAD || segment->p_offset - lead > other->offset ||
            other->offset >= segment->p_offset + segment->p_filesz ||
            other->is_code != ((segment->p_flags & PF_X) != 0))
            continue;
        uint64_t in_file =
            address - other->start + other->offset + segment->p_vaddr - segment->p_offset;
        const Elf64_Phdr *text = elf_load_at(elf, in_file + PAGE_BYTES - 1);
        text = text && text->p_flags & PF_X ? text : elf_load_at(elf, in_file);
        if (text && text->p_flags & PF_X) {
            *offset = in_file - text->p_vaddr + text->p_offset;
            return true;
        }
    }
    return false;
}

// A loader for huge pages puts a copy of a file's code in its place, between its other segments.
static bool is_moved_code(uint32_t pid, const CodeMapping *neighbour, Event *event)
{
    if (is_anonymous(neighbour->path))
        return false;
    char *path = xformat("/proc/%u/root%s", proc_live_thread(pid), neighbour->path);
    ElfFile elf;
    Error *error = elf_open(path, &elf);
    bool is_moved = !error && find_offset(&elf, neighbour, event->address, &event->offset);
    if (is_moved)
        event->name = neighbour->path;
    error_destroy(error);
    elf_deinit(&elf);
    free(path);
    return is_moved;
}

void proc_list_mappings(uint32_t pid, EventHandler *handler, void *context)
{
    CodeMappings mappings = {0};
    proc_read_mappings(pid, &mappings);
    VEC_EACH (mapping, &mappings) {
        if (!mapping->is_code)
            continue;
        Event event = {.kind = EVENT_MAP,
                       .pid = pid,
                       .tid = pid,
                       .address = mapping->start,
                       .size = mapping->end - mapping->start,
                       .offset = mapping->offset,
                       .name = *mapping->path ? mapping->path : "//anon"};
        if (*mapping->path != '[' && is_anonymous(mapping->path) &&
            !(mapping > mappings.items && is_moved_code(pid, mapping - 1, &event)) &&
            mapping < &VEC_LAST(&mappings))
            is_moved_code(pid, mapping + 1, &event);
        handler(context, &event);
    }
    code_mappings_deinit(&mappings);
}
