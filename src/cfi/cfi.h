// Call frame information as a table: for each address, a row of rules that recover the caller's
// frame address (the CFA) and registers. An FDE stores only the changes from row to row, in
// address order, so code that is reordered needs the rows expanded and encoded afresh.
#pragma once

#include "base/map.h"
#include "cfi/eh_frame.h"

enum {
    CFI_MAX_EXPRESSION = 17,           // bytes
    CFI_DATA_ALIGNMENT = -WORD_BYTES,  // of the CIEs that hone writes
};

typedef enum {
    RULE_UNSET,
    RULE_UNDEFINED,
    RULE_SAME,
    RULE_AT_OFFSET,  // saved at CFA + offset
    RULE_IS_OFFSET,  // equal to CFA + offset
    RULE_REGISTER,   // in `reg`; for the CFA, equal to `reg` + offset
    RULE_AT_EXPRESSION,
    RULE_IS_EXPRESSION,
} RuleKind;

// Unused bytes are zero, so rules and rows compare with memcmp.
typedef struct {
    int32_t offset;
    uint8_t kind, reg, size;
    uint8_t expression[CFI_MAX_EXPRESSION];
} Rule;

typedef struct {
    Rule cfa;
    Rule saved[DWARF_COLUMNS];
    uint32_t argument_bytes;  // pushed for a call; the unwinder pops them before a landing pad
} CfiRow;

typedef struct {
    uint64_t address;
    uint32_t row;
} RowStart;

// The rows of one or more FDEs. A zeroed one is empty.
typedef struct {
    VEC(CfiRow) rows;      // distinct
    VEC(RowStart) starts;  // in the order they were added; a row holds until the next start
    Map rows_by_hash;
} CfiTable;

// Adds an FDE's rows. False if it is damaged or uses a rule that a row cannot hold.
bool cfi_add_fde(CfiTable *table, const EhFrame *frames, const Fde *fde);
// The index of the row, which is added if it is new.
uint32_t cfi_intern(CfiTable *table, const CfiRow *row);
void cfi_table_clear(CfiTable *table);
void cfi_table_deinit(CfiTable *table);

// The row at the FDE's first address.
bool cfi_first_row(const EhFrame *frames, const Fde *fde, CfiRow *row);
// The row at an address that the FDE covers.
bool cfi_row_at(const EhFrame *frames, const Fde *fde, uint64_t address, CfiRow *row);

// A bit for each column below 32 whose current value some rule reads. All bits if an expression
// is not understood.
uint32_t cfi_columns_read(const CfiRow *row);
// Adjusts the row for `bytes` more on the stack. False if some rule uses the stack pointer in a way
// that cannot be adjusted.
bool cfi_shift_stack(CfiRow *row, int32_t bytes);

// The rule for a return address that is this far from the instruction pointer, and its reverse,
// which is false for any other rule.
Rule cfi_rule_from_pc(int32_t distance);
bool cfi_distance_from_pc(const Rule *rule, int64_t *distance);

// Append instructions that move on by `bytes` of code, and that turn one row into another.
// `initial` is the CIE's row.
void cfi_encode_advance(Buffer *out, uint32_t bytes);
void cfi_encode_change(Buffer *out, const CfiRow *initial, const CfiRow *from, const CfiRow *to);

static inline bool rule_equal(const Rule *a, const Rule *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool cfi_row_equal(const CfiRow *a, const CfiRow *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}
