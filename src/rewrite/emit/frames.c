#include "rewrite/emit/frames.h"

#include "base/sort.h"
#include "cfi/pointer.h"

CfiRow entry_row(void)
{
    CfiRow row = {.cfa = {CALL_PUSH_BYTES, .kind = RULE_REGISTER, .reg = DWARF_STACK}};
    row.saved[DWARF_RETURN_ADDRESS] = (Rule){-CALL_PUSH_BYTES, .kind = RULE_AT_OFFSET};
    return row;
}

void frames_add_copy(FrameWriter *writer, const EhFrame *frames, int64_t code_shift)
{
    uint32_t start = (uint32_t)writer->bytes.count;
    int64_t moved = (int64_t)(writer->address + start - frames->bytes.base);
    eh_frame_copy(frames, moved - code_shift, &writer->bytes);
    VEC_EACH (fde, &frames->fdes)
        VEC_PUSH(&writer->index, {fde->start + (uint64_t)code_shift, start + fde->offset});
}

static void put_relative(FrameWriter *writer, uint64_t address)
{
    buffer_uint(&writer->bytes, address - (writer->address + writer->bytes.count), 4);
}

static void end_record(Buffer *out, size_t start, size_t alignment)
{
    buffer_fill(out, DW_CFA_nop, align_up(out->count - start, alignment) - (out->count - start));
    store_uint(out->items + start, out->count - start - 4, 4);
}

static void start_cie(Buffer *out, uint32_t mark, const char *augmentation)
{
    buffer_uint(out, 0, 4);  // the length
    buffer_uint(out, mark, 4);
    buffer_uint(out, 1, 1);
    buffer_string(out, augmentation);
    buffer_uleb(out, 1);
    buffer_sleb(out, CFI_DATA_ALIGNMENT);
    buffer_uint(out, DWARF_RETURN_ADDRESS, 1);
}

static void put_entry_row(Buffer *out)
{
    const CfiRow nothing = {0};
    const CfiRow initial = entry_row();
    cfi_encode_change(out, &nothing, &nothing, &initial);
}

static void write_cie(FrameWriter *writer, const Cie *personality)
{
    Buffer *out = &writer->bytes;
    size_t start = out->count;
    start_cie(out, 0, personality ? "zPLR" : "zR");
    buffer_uleb(out, personality ? 7 : 1);
    if (personality) {
        buffer_uint(
            out, POINTER_RELATIVE_32 | (personality->personality_encoding & DW_EH_PE_indirect), 1);
        put_relative(writer, personality->personality);
        buffer_uint(out, POINTER_RELATIVE_32, 1);
    }
    buffer_uint(out, POINTER_RELATIVE_32, 1);
    put_entry_row(out);
    end_record(out, start, 4);
}

void frames_add(FrameWriter *writer, uint64_t start, uint32_t size, const Buffer *cfi,
                const Cie *personality, uint64_t lsda)
{
    Buffer *out = &writer->bytes;
    if (personality && !personality->personality)
        personality = NULL;
    uint64_t *cie = map_at(&writer->cies, personality ? personality->personality : 0);
    if (*cie == 0) {
        *cie = out->count + 1;
        write_cie(writer, personality);
    }
    size_t record = out->count;
    VEC_PUSH(&writer->index, {start, (uint32_t)record});
    buffer_uint(out, 0, 4);
    buffer_uint(out, out->count - (*cie - 1), 4);
    put_relative(writer, start);
    buffer_uint(out, size, 4);
    buffer_uleb(out, personality ? 4 : 0);
    if (personality && lsda)
        put_relative(writer, lsda);
    else if (personality)
        buffer_uint(out, 0, 4);
    buffer_bytes(out, cfi->items, cfi->count);
    end_record(out, record, 4);
}

void frames_add_debug(FrameWriter *writer, Range code, const Buffer *cfi)
{
    Buffer *out = &writer->bytes;
    uint64_t *cie = map_at(&writer->cies, 0);
    if (*cie == 0) {
        *cie = out->count + 1;
        start_cie(out, UINT32_MAX, "");
        put_entry_row(out);
        end_record(out, *cie - 1, WORD_BYTES);
    }
    size_t record = out->count;
    buffer_uint(out, 0, 4);
    buffer_uint(out, *cie - 1, 4);
    buffer_uint(out, code.start, WORD_BYTES);
    buffer_uint(out, code.end - code.start, WORD_BYTES);
    buffer_bytes(out, cfi->items, cfi->count);
    end_record(out, record, WORD_BYTES);
}

void frames_finish(FrameWriter *writer, Buffer *header)
{
    buffer_uint(&writer->bytes, 0, 4);
    buffer_align(&writer->bytes, 4);
    uint64_t address = writer->address + writer->bytes.count;
    VEC_SORT_BY_KEY(&writer->index);
    const uint8_t formats[] = {1, POINTER_RELATIVE_32, DW_EH_PE_udata4,
                               DW_EH_PE_datarel | DW_EH_PE_sdata4};
    buffer_bytes(header, formats, sizeof formats);
    buffer_uint(header, writer->address - (address + sizeof formats), 4);
    buffer_uint(header, writer->index.count, 4);
    VEC_EACH (entry, &writer->index) {
        buffer_uint(header, entry->start - address, 4);
        buffer_uint(header, writer->address + entry->offset - address, 4);
    }
}

void frames_deinit(FrameWriter *writer)
{
    VEC_FREE(&writer->bytes);
    VEC_FREE(&writer->index);
    map_deinit(&writer->cies);
}
