// A perf.data names files by their paths, and has build IDs only for some, or for none.
#pragma once

#include "recording/binaries.h"
#include "recording/perf/file.h"

// Warns of each file that was taken on trust and may not be the one that ran, and takes this
// kernel's vDSO back out of a recording of another. `written` as for perf_data_read.
void check_local_files(const char *path, const PerfFile *file, uint64_t written,
                       const Binaries *binaries);
