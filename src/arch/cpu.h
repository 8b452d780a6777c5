// What differs between processors, as far as code layout cares; and their cycle counter.
#pragma once

#include "base/error.h"

// As the kernel lists it among its clock sources.
#define CYCLE_COUNTER_NAME "tsc"
#define CPUS_WITH_BRANCH_RECORDS "an Intel CPU, or AMD's Zen 4 or later"

typedef struct {
    const char *name;
    // A jump that crosses or ends on a multiple of this is decoded the slow way. 0 if none is.
    uint32_t branch_boundary;
} Cpu;

// This machine's, which is "generic" if it is none that hone knows.
const char *native_cpu_name(void);
// `name` may be NULL, or "native", for this machine's.
Error *find_cpu(const char *name, const Cpu **cpu);

uint64_t read_cycle_counter(void);
