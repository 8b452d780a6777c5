// Results that more than one command prints.
#pragma once

#include "cli/command.h"
#include "rewrite/rewrite.h"
#include "text/table.h"
#include "tune/trial/compare.h"

// As text, or as JSON under --json. Releases the table.
void print_table(Call *call, Table *table);
// Whether to say in words what was done: not under --json or --quiet.
bool wants_prose(const Call *call);

// "Wrote PATH", if prose is wanted.
void print_written(Call *call, const char *path);
void note_earlier_counts(Call *call, const char *profile, const RewriteSummary *summary);

// Functions copied and left alone, by reason, with the other figures of a rewrite.
void print_summary(Call *call, const RewriteSummary *summary);
// The same as text, wherever it is to go.
void write_summary(Buffer *out, const RewriteSummary *summary);
// The share of executed instructions that are in copies; NAN without a profile.
double copied_share(const RewriteSummary *summary);

// "0.912 [0.897, 0.930]", what that means, and on a second line how it was measured.
void write_comparison(Buffer *out, const Comparison *comparison);
