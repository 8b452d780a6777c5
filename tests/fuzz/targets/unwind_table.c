// The input is the contents of .eh_frame.
#include "arch/arch.h"
#include "cfi/cfi.h"
#include "target.h"

static void use_rows(const CfiTable *table)
{
    Buffer encoded = {0};
    const CfiRow *first = table->rows.items;
    VEC_EACH (row, &table->rows) {
        CfiRow shifted = *row;
        cfi_columns_read(row);
        if (cfi_shift_stack(&shifted, RED_ZONE_BYTES))
            cfi_encode_change(&encoded, first, row, &shifted);
    }
    VEC_FREE(&encoded);
}

static void use_frames(const EhFrame *frames)
{
    CfiTable table = {0};
    VEC_EACH (fde, &frames->fdes) {
        cfi_table_clear(&table);
        if (cfi_add_fde(&table, frames, fde))
            use_rows(&table);
    }
    cfi_table_deinit(&table);
    Buffer moved = {0};
    eh_frame_copy(frames, PAGE_BYTES, &moved);
    VEC_FREE(&moved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Section section = {{.sh_type = SHT_PROGBITS, .sh_addr = 1 << 20, .sh_size = size}, ".eh_frame"};
    ElfFile elf = {"input", data, size, .sections = {&section, 1, 1}};
    EhFrame frames;
    Error *error = eh_frame_read(&elf, &frames);
    if (!error)
        use_frames(&frames);
    error_destroy(error);
    eh_frame_deinit(&frames);
    return 0;
}
