// A list of the names of events.
#pragma once

#include "base/vec.h"

typedef struct {
    char *name;
    const char *kind;   // "hardware", "software", "cache", "pmu", "tracepoint" or "model"
    char *description;  // or NULL
} CatalogEntry;

typedef VEC(CatalogEntry) EventCatalog;

// Copies `description`, and takes over `name`.
void event_catalog_add(EventCatalog *catalog, char *name, const char *kind,
                       const char *description);
void event_catalog_deinit(EventCatalog *catalog);
