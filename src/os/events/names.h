// The names of events, as perf spells them.
#pragma once

#include "base/error.h"
#include "os/events/catalog.h"
#include "os/events/event.h"

// One event, such as "cycles:u", "sched:sched_switch" or "cpu/event=0x3c/". An unknown name is an
// error. Release `event` even then.
Error *event_resolve(const char *text, NamedEvent *event);
// Adds the events of a list such as "{cycles,instructions}:u,syscalls:sys_enter_*".
Error *event_resolve_list(const char *text, NamedEvents *events);

// Adds all the names that this machine knows.
void event_catalog_fill(EventCatalog *catalog);
// The name of one of the kernel's generic events, or NULL. The caller frees it.
char *generic_event_name(uint32_t type, uint64_t config);
