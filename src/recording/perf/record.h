// The kernel's records in any layout that perf may have asked for. Each starts with its header.
#pragma once

#include "recording/event.h"

typedef struct {
    Event event;  // for a sample, `kernel_frames` is the whole call chain
    uint32_t type;
    uint16_t mode;  // such as PERF_RECORD_MISC_KERNEL
} PerfDecoded;

bool perf_record_matters(uint32_t type);
// 0 if it has none.
uint64_t perf_record_id(const struct perf_event_attr *attr, Cursor record);
// Leaves `time` alone if it has none.
void perf_record_time(const struct perf_event_attr *attr, Cursor record, uint64_t *time);
// False if it is too short for its layout.
bool perf_record_decode(const struct perf_event_attr *attr, Cursor record, PerfDecoded *decoded);
