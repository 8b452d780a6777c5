// Counts, written for people and for programs.
#pragma once

#include "base/buffer.h"
#include "stat/counts.h"

typedef struct {
    const char *name, *extension;
    // For a format that can be written as time passes: one interval, with a heading before the
    // first. NULL if `write_end` writes the intervals too.
    void (*write_interval)(Buffer *out, const Counts *counts, size_t index);
    void (*write_end)(Buffer *out, const Counts *counts);
} CountFormat;

extern const CountFormat counts_as_text, counts_as_csv, counts_as_json, counts_as_xml,
    counts_as_html;

// By name or by a file's extension. NULL if there is none.
const CountFormat *count_format_named(const char *name);
void write_counts(Buffer *out, const CountFormat *format, const Counts *counts);
