// Writing names and numbers. File names and symbols may hold any bytes.
#pragma once

#include "base/buffer.h"

// A count that is not known.
#define NO_NUMBER UINT64_MAX

// A JSON string, or null. Bytes that are not UTF-8 become U+FFFD.
void write_json_string(Buffer *out, const char *text);
// With '?' for whatever a terminal would act on, and for bytes that are not UTF-8.
void write_printable(Buffer *out, const char *text);
// As a shell would need it.
void write_quoted(Buffer *out, const char *word);
// Each word so, after a space unless `out` is empty. `argv` may be NULL.
void write_command(Buffer *out, char *const *argv);

void write_count(Buffer *out, uint64_t count);    // 1,234,567
void write_size(Buffer *out, uint64_t bytes);     // 1.2 MB
void write_seconds(Buffer *out, double seconds);  // 12.3 ms
// With a unit that suits it: 850 ns, 12.3 us, 4.56 s.
void write_nanoseconds(Buffer *out, double nanoseconds);
// Cuts each line of printable text to `width` characters, and marks the cut.
void clip_lines(Buffer *text, size_t width);
