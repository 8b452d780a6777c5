#include "stat/event_list.h"

#include "stat/counters.h"

#include <fnmatch.h>

static bool is_available(const char *name)
{
    NamedEvent event;
    Error *error = event_resolve(name, &event);
    bool available = !error && event_can_be_counted(&event);
    error_destroy(error);
    named_event_deinit(&event);
    return available;
}

Table event_table(const char *pattern)
{
    static const Column columns[] = {
        {"event", "event", CELL_TEXT},
        {"kind", "kind", CELL_TEXT},
        {"available", "available", CELL_FLAG},
        {"description", "description", CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    EventCatalog catalog = {0};
    event_catalog_fill(&catalog);
    char *glob = xformat("*%s*", pattern ? pattern : "");
    // There are thousands of these two kinds, and closing a tracepoint takes tens of milliseconds.
    bool has_hardware = is_available("instructions");
    bool has_tracepoints = is_available("context-switches");
    VEC_EACH (entry, &catalog) {
        if (fnmatch(glob, entry->name, FNM_CASEFOLD) != 0 &&
            !(pattern && strcmp(pattern, entry->kind) == 0))
            continue;
        bool available = has_hardware;
        if (strcmp(entry->kind, "tracepoint") == 0)
            available = has_tracepoints;
        else if (strcmp(entry->kind, "model") != 0)
            available = is_available(entry->name);
        table_add_row(&table, (Cell[]){{.text = entry->name},
                                       {.text = entry->kind},
                                       {.number = available},
                                       {.text = entry->description}});
    }
    free(glob);
    event_catalog_deinit(&catalog);
    return table;
}
