// The parts of a count's line that text and HTML share. The caller frees each.
#pragma once

#include "stat/counts.h"

// Such as "sleep 1, the mean of 5 runs" or "all CPUs".
char *describe_target(const Counts *counts);
// "1,234", "12.34 ms", or "unavailable".
char *describe_count(const NamedEvent *event, double count);
// Such as "1.25 per cycle"; may be empty.
char *describe_rate(const Counts *counts, const Period *period, size_t event);
// The spread, and whatever else the reader must know to trust the mean; may be empty.
char *describe_caveats(const Counts *counts, const Period *mean, size_t event);
// Such as "1.002 s elapsed, 0.900 s user, 0.100 s system".
char *describe_times(const Counts *counts, const Period *mean);

// Why the event has no mean; NULL if it has one. Not to be freed.
const char *why_unavailable(const Counts *counts, const Period *mean, size_t event);
