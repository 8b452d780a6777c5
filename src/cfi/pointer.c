#include "cfi/pointer.h"

unsigned pointer_size(uint8_t encoding)
{
    switch (encoding & POINTER_FORMAT_MASK) {
    case DW_EH_PE_udata2:
    case DW_EH_PE_sdata2:
        return 2;
    case DW_EH_PE_udata4:
    case DW_EH_PE_sdata4:
        return 4;
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return 8;
    default:
        return 0;
    }
}

uint64_t read_pointer(Cursor *in, uint8_t encoding)
{
    uint64_t field = cursor_address(in);
    unsigned size = pointer_size(encoding);
    uint64_t value = 0;
    if (size)
        value = encoding & DW_EH_PE_signed ? (uint64_t)cursor_int(in, size) : cursor_uint(in, size);
    else if ((encoding & POINTER_FORMAT_MASK) == DW_EH_PE_uleb128)
        value = cursor_uleb(in);
    else if ((encoding & POINTER_FORMAT_MASK) == DW_EH_PE_sleb128)
        value = (uint64_t)cursor_sleb(in);
    else
        in->failed = true;
    if (pointer_is_relative(encoding))
        return value ? value + field : 0;
    if (encoding & POINTER_BASE_MASK)
        in->failed = true;
    return value;
}
