// Writing commands and numbers for people.
#pragma once

#include "text/utf8.h"

// A count that is not known.
#define NO_NUMBER UINT64_MAX

// As a shell would need it.
void write_quoted(Buffer *out, const char *word);
// Each word so, after a space unless `out` is empty. `argv` may be NULL.
void write_command(Buffer *out, char *const *argv);

void write_count(Buffer *out, uint64_t count);    // 1,234,567
void write_size(Buffer *out, uint64_t bytes);     // 1.2 MB
void write_seconds(Buffer *out, double seconds);  // 12.3 ms
// With a unit that suits it: 850 ns, 12.3 us, 4.56 s.
void write_nanoseconds(Buffer *out, double nanoseconds);
