// A perf.data names files by their paths, and has build IDs only for some, or for none.
#pragma once

#include "recording/binaries.h"
#include "recording/perf/file.h"

// A file here with no build ID may be the one that ran if it has not changed since this time. None
// is, if the recording is from another host. `written` as for perf_data_read.
uint64_t time_of_trust(const PerfFile *file, uint64_t written);
// Takes this kernel's vDSO back out of a recording of another.
void check_vdso(const PerfFile *file, const Binaries *binaries);
