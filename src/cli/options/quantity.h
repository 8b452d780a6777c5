// Numbers with units, as people type them. Each returns false for text that is not one.
#pragma once

#include "base/memory.h"

// Such as 300ms or 2.5s. A bare number is in seconds.
bool parse_nanoseconds(const char *text, uint64_t *nanoseconds);
// Such as 100000, 100k or 2.5M; and for bytes, 64MB or 64MiB.
bool parse_amount(const char *text, uint64_t *amount);
