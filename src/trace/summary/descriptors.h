// Follows which file each descriptor of each process stands for.
#pragma once

#include "trace/file/reader.h"

typedef struct Descriptors Descriptors;

// The names of the files are added to `files`: paths, or such as "socket" or "fd 7".
Error *descriptors_create(const Trace *trace, StringVec *files, Descriptors **descriptors);
// Give it every event, in order. For the END or INSTANT of I/O it returns an index in `files`.
uint32_t descriptors_add(Descriptors *descriptors, const TraceEvent *event);
// It may be NULL.
void descriptors_destroy(Descriptors *descriptors);
