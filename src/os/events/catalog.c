#include "os/events/catalog.h"

void event_catalog_add(EventCatalog *catalog, char *name, const char *kind, const char *description)
{
    CatalogEntry entry = {.kind = kind, .description = description ? xstrdup(description) : NULL};
    entry.name = name;
    VEC_PUSH(catalog, entry);
}

void event_catalog_deinit(EventCatalog *catalog)
{
    VEC_EACH (entry, catalog) {
        free(entry->name);
        free(entry->description);
    }
    VEC_FREE(catalog);
}
