#include "cfi/index.h"

#include "cfi/pointer.h"

enum {
    PAIR_BYTES = 8,
    RUN_PAIRS = 64,
};

static bool read_header(const ElfFile *elf, CfiIndex *index)
{
    const Elf64_Phdr *segment = elf_segment(elf, PT_GNU_EH_FRAME);
    if (!segment)
        return false;
    Cursor in = elf_bytes_at(elf, segment->p_vaddr);
    uint64_t version = cursor_uint(&in, 1);
    uint8_t start_encoding = (uint8_t)cursor_uint(&in, 1);
    uint8_t count_encoding = (uint8_t)cursor_uint(&in, 1);
    uint8_t table_encoding = (uint8_t)cursor_uint(&in, 1);
    Cursor records = elf_bytes_at(elf, read_pointer(&in, start_encoding));
    Cursor table = cursor_slice(&in, read_pointer(&in, count_encoding) * PAIR_BYTES);
    if (in.failed || version != 1 || table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return false;
    records.size = MIN(records.size, (size_t)INT32_MAX);
    index->table = table;
    index->base = segment->p_vaddr;
    index->frames.bytes = records;
    return true;
}

static void leave_table(CfiIndex *index)
{
    EhFrame whole;
    if (eh_frame_read_all(index->section, &whole)) {
        eh_frame_deinit(&index->frames);
        index->frames = whole;
        index->table.size = 0;
    } else {
        eh_frame_deinit(&whole);
    }
    index->section.size = 0;
}

void cfi_index_open(const ElfFile *elf, CfiIndex *index)
{
    *index = (CfiIndex){.section = elf_section_bytes(elf, elf_section(elf, ".eh_frame"))};
    index->section.size = MIN(index->section.size, (size_t)INT32_MAX);
    if (!read_header(elf, index))
        leave_table(index);
}

// `pair` is within `pairs`.
static uint64_t pair_field(const CfiIndex *index, Cursor pairs, size_t pair, size_t field)
{
    int32_t value = 0;
    memcpy(&value, pairs.data + pair * PAIR_BYTES + field * sizeof value, sizeof value);
    return index->base + (uint64_t)value;
}

// A search of the whole table would miss the cache at nearly every step.
static Cursor nearest_run(CfiIndex *index, uint64_t address)
{
    size_t pairs = index->table.size / PAIR_BYTES;
    for (size_t pair = index->run_starts.count * RUN_PAIRS; pair < pairs; pair += RUN_PAIRS)
        VEC_PUSH(&index->run_starts, pair_field(index, index->table, pair, 0));
    size_t first = (MAX(VEC_LOWER_BOUND(&index->run_starts, address + 1), 1) - 1) * RUN_PAIRS;
    Cursor run = cursor_over(index->table.data + first * PAIR_BYTES,
                             MIN(pairs - first, (size_t)RUN_PAIRS) * PAIR_BYTES, 0);
    prefetch_bytes(run.data, run.size);
    return run;
}

static bool load_nearest(CfiIndex *index, uint64_t address)
{
    Cursor run = nearest_run(index, address);
    size_t low = 0;
    for (size_t high = run.size / PAIR_BYTES; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (pair_field(index, run, middle, 0) <= address)
            low = middle;
        else
            high = middle;
    }
    return eh_frame_read_one(&index->frames,
                             pair_field(index, run, low, 1) - index->frames.bytes.base);
}

bool cfi_index_find(CfiIndex *index, uint64_t address, CfiMatch *match)
{
    if (index->table.size && !load_nearest(index, address))
        return false;
    // A function of no bytes shares its address with the next, whose place in the table it may
    // take.
    if (!index->frames.fdes.count && index->section.size)
        leave_table(index);
    const Fde *fde = eh_frame_find(&index->frames, address);
    if (!fde)
        return false;
    match->start = fde->start;
    match->size = fde->size;
    match->is_signal_frame = index->frames.cies.items[fde->cie].is_signal_frame;
    return cfi_row_at(&index->frames, fde, address, &match->row);
}

void cfi_index_close(CfiIndex *index)
{
    eh_frame_deinit(&index->frames);
    VEC_FREE(&index->run_starts);
}
