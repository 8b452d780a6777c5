// The performance monitoring units that sysfs describes.
#pragma once

#include "base/vec.h"

typedef struct {
    char *name, *folder;
    uint32_t type;
    U32Vec cpus;      // empty for all
    bool is_core;     // it counts what the cores execute
    bool is_hybrid;   // and another does so for another kind of core
    bool whole_cpus;  // it counts a package or a device, and `cpus` has one CPU for each
} Pmu;

typedef VEC(Pmu) Pmus;

void pmus_read(Pmus *pmus);
void pmus_deinit(Pmus *pmus);
