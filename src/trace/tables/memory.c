// The table of allocations.
#include "trace/summary/memory.h"

#include "base/hash.h"
#include "base/map.h"
#include "trace/tables/rows.h"

static void add_site(SiteMemory *sum, const SiteMemory *site)
{
    sum->count += site->count;
    sum->bytes += site->bytes;
    sum->peak_bytes += site->peak_bytes;
    sum->unfreed += site->unfreed;
    sum->unfreed_bytes += site->unfreed_bytes;
}

// One line of source may have been compiled to several calls.
static void join_namesakes(const TraceView *view, MemorySummary *summary)
{
    __typeof__(summary->sites) joined = {0};
    Map by_text = {0};
    VEC_EACH (site, &summary->sites) {
        const char *text = name_of_site(view->places, site->site);
        uint32_t index = VEC_INTERN(&joined, &by_text, key_of_text(text ? text : "") + site->name,
                                    {site->site, .name = site->name});
        add_site(&joined.items[index], site);
    }
    map_deinit(&by_text);
    VEC_FREE(&summary->sites);
    summary->sites = joined;
}

// JSON gets every digit.
static void put_size(Table *table, const char *key, const char *title, uint64_t bytes,
                     bool is_known)
{
    table_put_count(table, key, is_known ? NULL : title, is_known ? bytes : NO_NUMBER);
    table_put(table, NULL, is_known ? title : NULL, CELL_SIZE, (Cell){.number = bytes});
}

static void put_site(const TraceView *view, const SiteMemory *site, bool knows_lifetimes,
                     Table *table)
{
    table_put_count(table, "count", "count", site->count);
    put_size(table, "bytes", "bytes", site->bytes, true);
    put_size(table, "peak_bytes", "at the peak", site->peak_bytes, knows_lifetimes);
    put_size(table, "unfreed_bytes", "never freed", site->unfreed_bytes, knows_lifetimes);
    table_put_count(table, "unfreed", NULL, knows_lifetimes ? site->unfreed : NO_NUMBER);
    table_put_text(table, "call", "call", view->trace->names.items[site->name].text);
    table_put_text(table, "name", NULL, function_of_site(view->places, site->site));
    table_put_text(table, "site", "site", name_of_site(view->places, site->site));
    table_end_row(table);
}

static void add_totals(const MemorySummary *summary, Table *table)
{
    SiteMemory all = {0};
    VEC_EACH (site, &summary->sites)
        add_site(&all, site);
    table_add_figure(table, "count", CELL_COUNT, (Cell){.number = all.count});
    table_add_figure(table, "bytes", CELL_COUNT, (Cell){.number = all.bytes});
    const Figure lifetimes[] = {{"peak_bytes", CELL_MAYBE, {.number = all.peak_bytes}},
                                {"peak_ns", CELL_MAYBE, {.number = summary->peak_time}},
                                {"unfreed_bytes", CELL_MAYBE, {.number = all.unfreed_bytes}}};
    for (size_t i = 0; i < COUNT_OF(lifetimes); i++)
        table_add_figure(table, lifetimes[i].key, CELL_MAYBE,
                         summary->knows_lifetimes ? lifetimes[i].cell
                                                  : (Cell){.number = NO_NUMBER});
}

Error *tabulate_memory(const TraceView *view, Table *table)
{
    MemorySummary summary;
    Error *error = summarize_memory(view->trace, view->filter, &summary);
    join_namesakes(view, &summary);
    RankedRows rows = {0};
    for (uint32_t i = 0; !error && i < summary.sites.count; i++)
        VEC_PUSH(&rows, {0, summary.sites.items[i].bytes, summary.sites.items[i].count, i});
    sort_trace_rows(view, &rows);
    for (size_t i = 0; i < MIN(rows.count, summary.sites.count); i++)
        put_site(view, &summary.sites.items[rows.items[i].index], summary.knows_lifetimes, table);
    add_totals(&summary, table);
    if (view->trace->heap_gaps & HEAP_LACKS_NEW)
        VEC_PUSH(view->notes,
                 xstrdup("the program's allocator has its own operator new, whose calls "
                         "are not seen; run it with the C library's allocator"));
    if (rows.count && !summary.knows_lifetimes)
        VEC_PUSH(
            view->notes,
            xstrdup("some events are missing, so the peak and what was never freed are not known"));
    VEC_FREE(&rows);
    VEC_FREE(&summary.sites);
    return error;
}
