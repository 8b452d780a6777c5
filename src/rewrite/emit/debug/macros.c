// .debug_macro holds no addresses, but its units point to line tables, which have moved.
#include "rewrite/emit/debug/translation.h"

enum {
    MACRO_64_BIT = 1 << 0,
    MACRO_HAS_LINE_TABLE = 1 << 1,
    MACRO_HAS_OWN_OPCODES = 1 << 2,
};

static bool skip_operands(Cursor *in, uint64_t opcode, unsigned offset_size)
{
    switch (opcode) {
    case DW_MACRO_define:
    case DW_MACRO_undef:
        cursor_uleb(in);
        cursor_string(in);
        return true;
    case DW_MACRO_start_file:
    case DW_MACRO_define_strx:
    case DW_MACRO_undef_strx:
        cursor_uleb(in);
        cursor_uleb(in);
        return true;
    case DW_MACRO_define_strp:
    case DW_MACRO_undef_strp:
    case DW_MACRO_define_sup:
    case DW_MACRO_undef_sup:
        cursor_uleb(in);
        cursor_take(in, offset_size);
        return true;
    case DW_MACRO_import:
    case DW_MACRO_import_sup:
        cursor_take(in, offset_size);
        return true;
    default:
        return opcode == DW_MACRO_end_file;
    }
}

static bool translate_macro_unit(Translation *all, Cursor *in)
{
    cursor_uint(in, 2);  // the version
    uint64_t flags = cursor_uint(in, 1);
    unsigned offset_size = flags & MACRO_64_BIT ? 8 : 4;
    if (flags & MACRO_HAS_LINE_TABLE) {
        size_t at = in->at;
        const uint64_t *table = map_find(&all->line_tables, cursor_uint(in, offset_size));
        if (!table || in->failed)
            return false;
        store_uint(all->new[DEBUG_MACRO].items + at, *table, offset_size);
    }
    for (uint64_t opcode; (opcode = cursor_uint(in, 1)) != 0;)
        if (!skip_operands(in, opcode, offset_size))
            return false;
    return !in->failed && !(flags & MACRO_HAS_OWN_OPCODES);
}

void translate_macros(Translation *all)
{
    Cursor in = all->old.bytes[DEBUG_MACRO];
    buffer_bytes(&all->new[DEBUG_MACRO], in.data, in.size);
    while (cursor_left(&in) && !all->failed)
        all->failed = !translate_macro_unit(all, &in);
}
