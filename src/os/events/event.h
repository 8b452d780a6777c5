// An event, and what to give perf_event_open for it.
#pragma once

#include "os/events/pmu.h"

#include <linux/perf_event.h>

// An event as one performance monitoring unit (PMU) knows it.
typedef struct {
    struct perf_event_attr attr;  // size, type, configs, and whatever the modifiers set
    U32Vec cpus;                  // the only CPUs that have it; empty if all do
    bool whole_cpus;              // it counts a package or a device, and cannot follow a process
} EventCode;

typedef struct {
    char *name;
    // Open all of them: a hybrid CPU has one for each kind of core, and a memory controller one for
    // each channel. Whether the machine can count them shows only then.
    VEC(EventCode) codes;
    char *unavailable;  // why there are no codes, or NULL
    char *unit;         // such as "ns" or "Joules"; NULL for a plain count
    double scale;       // from a count to `unit`
    bool modes_given;   // the user chose among user, kernel and hypervisor mode
    uint32_t group;     // in a list, events with the same number count at the same times
} NamedEvent;

typedef VEC(NamedEvent) NamedEvents;

// `pmu` may be NULL.
EventCode *event_add_code(NamedEvent *event, const Pmu *pmu, uint32_t type, uint64_t config);
bool event_code_has_cpu(const EventCode *code, uint32_t cpu);
void named_event_deinit(NamedEvent *event);
void named_events_deinit(NamedEvents *events);
