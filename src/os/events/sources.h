// The four places that names of events come from. A `find` function leaves `event` alone if the
// name is not one of its own.
#pragma once

#include "os/events/names.h"

// The kernel's hardware, software and cache events, and raw codes such as "r01c2".
void find_generic_event(const Pmus *pmus, const char *name, NamedEvent *event);
void list_generic_events(EventCatalog *catalog);

// "pmu/terms/", or the bare name of an event that sysfs lists.
Error *find_pmu_event(const Pmus *pmus, const char *name, NamedEvent *event);
void list_pmu_events(EventCatalog *catalog);

// The CPU model's own events, from libpfm4.
Error *find_model_event(const Pmus *pmus, const char *name, NamedEvent *event);
// As the I of "L2_LINES_IN:I" is, which looks like a modifier.
bool is_unit_mask(const char *name, const char *word);
void list_model_events(EventCatalog *catalog);

// "system:name". False if it may be one, but tracepoints cannot be read.
bool find_tracepoint(const char *name, NamedEvent *event);
// Adds the names that match a glob. False if tracepoints cannot be read.
bool match_tracepoints(const char *pattern, StringVec *names);
void list_tracepoints(EventCatalog *catalog);
