// Rows of typed cells, written as aligned text or as JSON.
#pragma once

#include "text/outlet.h"
#include "text/text.h"

typedef enum {
    CELL_TEXT,     // .text; NULL is null
    CELL_COUNT,    // .number
    CELL_SIZE,     // .number, in bytes
    CELL_ADDRESS,  // .number
    CELL_FLAG,     // .number
    CELL_REAL,     // .real; NAN is null
    CELL_SHARE,    // .real, from 0 to 1; NAN is null
    CELL_CHANGE,   // .real, after over before; people see a percentage
    CELL_MARGIN,   // .real, a share either way
    CELL_SHIFT,    // .real, a share gained or lost
    CELL_TIME,     // .real, in nanoseconds; NAN is null
    CELL_MAYBE,    // .number; NO_NUMBER is null
} CellKind;

typedef union {
    const char *text;  // the table keeps a copy
    uint64_t number;
    double real;
} Cell;

typedef struct {
    const char *key;    // NULL to leave it out of JSON
    const char *title;  // NULL to leave it out of text
    CellKind kind;
} Column;

// A value beside the rows, for JSON only.
typedef struct {
    const char *key;
    CellKind kind;
    Cell cell;
} Figure;

typedef struct {
    VEC(Column) columns;
    VEC(Cell) cells;
    VEC(Figure) figures;
    bool has_columns;
    // If set, table_end_row writes each row there as JSON, and keeps none.
    const Outlet *outlet;
    Error *failure;  // in writing there
} Table;

Table table_of(const Column *columns, size_t count);
// One cell for each column.
void table_add_row(Table *table, const Cell *cells);
// Or else, a cell at a time, for a table that starts zeroed: the first row defines the columns.
void table_put(Table *table, const char *key, const char *title, CellKind kind, Cell cell);
// The same for the usual kinds. A count may be NO_NUMBER.
void table_put_count(Table *table, const char *key, const char *title, uint64_t count);
void table_put_text(Table *table, const char *key, const char *title, const char *text);
void table_end_row(Table *table);
void table_add_figure(Table *table, const char *key, CellKind kind, Cell cell);
void table_deinit(Table *table);

// Writes nothing if there are no rows.
void table_write_text(const Table *table, Buffer *out);
// {"rows": [...]}, with the figures as further keys.
void table_write_json(const Table *table, Buffer *out);
// What follows the rows, for a caller that has too many to hold and has written them itself.
void table_end_json(const Table *table, Buffer *out);
