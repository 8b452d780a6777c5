// What the tables of a trace share.
#pragma once

#include "trace/summary/histogram.h"
#include "trace/tables/tables.h"

typedef struct {
    uint32_t rank;  // the lower comes first, and then the larger of each of these two
    uint64_t time, count;
    uint32_t index;
} RankedRow;

typedef VEC(RankedRow) RankedRows;

int compare_row_orders(const void *left, const void *right);
// Keeps as many as the view wants.
void sort_trace_rows(const TraceView *view, RankedRows *rows);

// As table_put. A time may be NO_NUMBER.
void put_time_cell(Table *table, const char *key, const char *title, uint64_t ns);
uint64_t percentile_cell(const Histogram *histogram, double share);
void put_duration_cells(Table *table, const Histogram *durations);
