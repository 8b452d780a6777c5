#include "trace/tables/rows.h"

#include <math.h>

ORDER(compare_row_orders, RankedRow, RISING(rank), FALLING(time), FALLING(count), RISING(index));

void sort_trace_rows(const TraceView *view, RankedRows *rows)
{
    VEC_SORT(rows, compare_row_orders);
    if (view->max_rows && rows->count > view->max_rows) {
        VEC_PUSH(view->notes,
                 xformat("%zu more rows; --limit 0 shows all", rows->count - view->max_rows));
        rows->count = view->max_rows;
    }
}

// JSON gets every digit.
void put_time_cell(Table *table, const char *key, const char *title, uint64_t ns)
{
    table_put_count(table, key, NULL, ns);
    table_put(table, NULL, title, CELL_TIME, (Cell){.real = ns == NO_NUMBER ? NAN : (double)ns});
}

uint64_t percentile_cell(const Histogram *histogram, double share)
{
    return histogram->count ? histogram_percentile(histogram, share) : NO_NUMBER;
}

void put_duration_cells(Table *table, const Histogram *durations)
{
    put_time_cell(table, "min_ns", NULL, durations->count ? durations->least : NO_NUMBER);
    put_time_cell(table, "p50_ns", "median", percentile_cell(durations, 0.5));
    put_time_cell(table, "p90_ns", NULL, percentile_cell(durations, 0.9));
    put_time_cell(table, "p99_ns", "p99", percentile_cell(durations, 0.99));
    put_time_cell(table, "max_ns", "max", percentile_cell(durations, 1));
}
