// Reads and writes the line tables of .debug_line, versions 2 to 5, one sequence at a time.
#pragma once

#include "dwarf/debug_sections.h"

typedef enum {
    LINE_STATEMENT = 1 << 0,
    LINE_BASIC_BLOCK = 1 << 1,
    LINE_PROLOGUE_END = 1 << 2,
    LINE_EPILOGUE_BEGIN = 1 << 3,
} LineFlag;

typedef struct {
    uint64_t address;
    uint32_t file, line, column, discriminator;
    uint8_t flags;
} LineRow;

typedef VEC(LineRow) LineRows;

// Rows by address. Each holds up to the next, and the last up to `end`.
typedef struct {
    LineRows rows;
    uint64_t end;
} LineSequence;

typedef struct {
    Cursor header;  // from the version to the last file name
    Cursor program;
    const uint8_t *operand_counts;  // by opcode, from 1
    uint8_t offset_size;
    bool starts_as_statement;
    int8_t line_base;
    uint8_t line_range, opcode_base;
} LineTable;

bool line_table_read(Cursor *in, LineTable *table);
// Replaces `sequence` with the next of the table's program. False if that is damaged.
bool line_sequence_read(LineTable *table, LineSequence *sequence);
// In the encoding that the table's header declares. The sequence is not empty.
void line_sequence_write(Buffer *out, const LineTable *table, const LineSequence *sequence);
