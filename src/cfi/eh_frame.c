#include "cfi/eh_frame.h"

#include "base/sort.h"
#include "cfi/pointer.h"

enum {
    COMMON_FDE_BYTES = 24  // the least, as compilers write them
};

static uint32_t section_offset(const EhFrame *frames, const Cursor *in)
{
    return (uint32_t)(cursor_address(in) - frames->bytes.base);
}

// Also notes where the field is, if its value depends on that.
static uint64_t read_movable_pointer(EhFrame *frames, Cursor *in, uint8_t encoding)
{
    uint32_t offset = section_offset(frames, in);
    uint64_t value = read_pointer(in, encoding);
    if (pointer_is_relative(encoding) && pointer_size(encoding) < 4)
        in->failed = true;
    else if (pointer_is_relative(encoding) && value)
        VEC_PUSH(&frames->relative_fields, {offset, pointer_size(encoding)});
    return value;
}

static bool read_augmentation(EhFrame *frames, const char *letters, Cursor in, Cie *cie)
{
    for (; *letters; letters++) {
        if (*letters == 'R') {
            cie->address_encoding = (uint8_t)cursor_uint(&in, 1);
        } else if (*letters == 'L') {
            cie->lsda_encoding = (uint8_t)cursor_uint(&in, 1);
        } else if (*letters == 'P') {
            cie->personality_encoding = (uint8_t)cursor_uint(&in, 1);
            cie->personality = read_movable_pointer(frames, &in, cie->personality_encoding);
        } else if (*letters == 'S') {
            cie->is_signal_frame = true;
        } else {
            return false;
        }
    }
    return !in.failed;
}

static bool read_cie(EhFrame *frames, uint32_t offset, Cursor in)
{
    Cie cie = {.offset = offset, .lsda_encoding = DW_EH_PE_omit};
    uint64_t version = cursor_uint(&in, 1);
    const char *letters = cursor_string(&in);
    if (version == 4)
        cursor_take(&in, 2);  // the sizes of addresses and segment selectors
    cie.code_alignment = cursor_uleb(&in);
    cie.data_alignment = cursor_sleb(&in);
    cie.return_column = version == 1 ? cursor_uint(&in, 1) : cursor_uleb(&in);
    cie.has_augmentation_size = letters[0] == 'z';
    if (cie.has_augmentation_size) {
        uint64_t size = cursor_uleb(&in);
        if (!read_augmentation(frames, letters + 1, cursor_slice(&in, size), &cie))
            return false;
    } else if (letters[0]) {
        return false;
    }
    cie.program = section_offset(frames, &in);
    cie.program_size = (uint32_t)cursor_left(&in);
    VEC_PUSH(&frames->cies, cie);
    return !in.failed && (version == 1 || version == 3 || version == 4);
}

static bool read_fde(EhFrame *frames, uint32_t offset, uint64_t cie_offset, Cursor in)
{
    size_t index = VEC_LOWER_BOUND(&frames->cies, cie_offset);
    if (index == frames->cies.count || frames->cies.items[index].offset != cie_offset)
        return false;
    const Cie *cie = &frames->cies.items[index];
    Fde fde = {.offset = offset, .cie = (uint32_t)index};
    fde.start = read_movable_pointer(frames, &in, cie->address_encoding);
    fde.size = read_pointer(&in, cie->address_encoding & POINTER_FORMAT_MASK);
    if (cie->has_augmentation_size) {
        uint64_t size = cursor_uleb(&in);
        Cursor data = cursor_slice(&in, size);
        if (cie->lsda_encoding != DW_EH_PE_omit && size > 0)
            fde.lsda = read_movable_pointer(frames, &data, cie->lsda_encoding);
        if (data.failed)
            return false;
    }
    fde.program = section_offset(frames, &in);
    fde.program_size = (uint32_t)cursor_left(&in);
    // Linkers leave the records of discarded functions behind, with no address or no size.
    if (fde.start && fde.size && range_fits(fde.start, fde.size, MAX_ADDRESS))
        VEC_PUSH(&frames->fdes, fde);
    return !in.failed;
}

static bool read_eh_record(EhFrame *frames, uint32_t offset, Cursor record)
{
    uint64_t back = cursor_uint(&record, 4);
    return !record.failed && (back ? read_fde(frames, offset, offset + 4 - back, record)
                                   : read_cie(frames, offset, record));
}

static bool read_debug_record(EhFrame *frames, uint32_t offset, Cursor record, unsigned offset_size)
{
    int64_t cie = cursor_int(&record, offset_size);
    return !record.failed && (cie == -1 ? read_cie(frames, offset, record)
                                        : read_fde(frames, offset, (uint64_t)cie, record));
}

static bool read_records(Cursor in, bool is_debug, EhFrame *frames)
{
    *frames = (EhFrame){.bytes = in};
    frames->bytes.size = 0;
    VEC_RESERVE(&frames->fdes, in.size / COMMON_FDE_BYTES);
    VEC_RESERVE(&frames->relative_fields, in.size / COMMON_FDE_BYTES);
    while (cursor_left(&in) >= 4) {
        uint32_t offset = (uint32_t)in.at;
        uint64_t size = cursor_uint(&in, 4);
        if (size == 0)
            continue;
        bool is_wide = is_debug && size == UINT32_MAX;
        Cursor record = cursor_slice(&in, is_wide ? cursor_uint(&in, 8) : size);
        if (!(is_debug ? read_debug_record(frames, offset, record, is_wide ? 8 : 4)
                       : read_eh_record(frames, offset, record)))
            return false;
        frames->bytes.size = in.at;
    }
    VEC_SORT_BY_KEY(&frames->fdes);
    return true;
}

bool eh_frame_read_all(Cursor in, EhFrame *frames)
{
    return read_records(in, false, frames);
}

bool debug_frame_read_all(Cursor in, EhFrame *frames)
{
    return read_records(in, true, frames);
}

Error *eh_frame_read(const ElfFile *elf, EhFrame *frames)
{
    *frames = (EhFrame){0};
    Cursor in = elf_section_bytes(elf, elf_section(elf, ".eh_frame"));
    if (in.size > INT32_MAX)
        return bad_input(elf, "its unwind table is larger than the limit of 2 GiB");
    if (!eh_frame_read_all(in, frames))
        return bad_input(elf, "its unwind table is damaged, or of an unknown kind, after 0x%zx",
                         frames->bytes.size);
    return NULL;
}

static Cursor record_at(const EhFrame *frames, uint64_t offset)
{
    Cursor in = frames->bytes;
    cursor_seek(&in, offset);
    uint64_t size = cursor_uint(&in, 4);
    return cursor_slice(&in, size);
}

bool eh_frame_read_one(EhFrame *frames, uint64_t offset)
{
    frames->cies.count = frames->fdes.count = frames->relative_fields.count = 0;
    Cursor fde = record_at(frames, offset);
    uint64_t cie_offset = offset + 4 - cursor_uint(&fde, 4);
    Cursor cie = record_at(frames, cie_offset);
    return cursor_uint(&cie, 4) == 0 && !cie.failed &&
           read_cie(frames, (uint32_t)cie_offset, cie) &&
           read_fde(frames, (uint32_t)offset, cie_offset, fde);
}

void eh_frame_deinit(EhFrame *frames)
{
    VEC_FREE(&frames->cies);
    VEC_FREE(&frames->fdes);
    VEC_FREE(&frames->relative_fields);
}

const Fde *eh_frame_find(const EhFrame *frames, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&frames->fdes, address + 1);
    const Fde *fde = after ? &frames->fdes.items[after - 1] : NULL;
    return fde && address - fde->start < fde->size ? fde : NULL;
}

void eh_frame_copy(const EhFrame *frames, int64_t distance, Buffer *out)
{
    size_t start = out->count;
    buffer_bytes(out, frames->bytes.data, frames->bytes.size);
    VEC_EACH (field, &frames->relative_fields) {
        uint8_t *at = out->items + start + field->offset;
        Cursor old = cursor_over(at, field->size, 0);
        store_uint(at, cursor_uint(&old, field->size) - (uint64_t)distance, field->size);
    }
}
