// Running one command again and again, with different files standing in, and telling whether it
// still does what it did with the originals.
#pragma once

#include "tune/trial/compare.h"
#include "tune/trial/products.h"

typedef struct {
    char *const *argv;
    User user;
    const char *scratch;
    const Progress *progress;
    bool mirror;           // rather than a namespace
    const LoadPlan *load;  // if the command is a server
    Onlooker checker;      // for the runs of trial_check
    Feed feed;
    Products expected;                  // what the originals produce every time
    Products seen;                      // and what they have ever written
    bool is_cached;                     // the second run did far less than the first
    double seconds;                     // that they take
    uint64_t peak, peak_bound, faults;  // theirs, as in ChildEnd
    double kernel_share;                // of their CPU time
} Trial;

typedef struct {
    char *text;     // such as "changed standard output"; NULL if there is no difference
    bool failed;    // the command itself said so
    uint64_t peak;  // as in ChildEnd
} Difference;

void trial_init(Trial *trial, char *const *argv, const char *scratch, const Progress *progress);
void trial_deinit(Trial *trial);

// These two run the originals, which must succeed. The second finds what varies by itself.
Error *trial_first_run(Trial *trial, Onlooker onlooker);
Error *trial_second_run(Trial *trial);

// Runs the command with `files`, which may make it `slowdown` times slower before it counts as
// hung. Any files that it writes are left as the originals write them. The caller frees the text.
Error *trial_check(Trial *trial, const StandIns *files, double slowdown, Difference *difference);
// Its time with `files` over its time with the originals.
Error *trial_measure(Trial *trial, const StandIns *files, const ComparePlan *plan,
                     Comparison *result);
// Its time with `b` over its time with `a`.
Error *trial_compare(Trial *trial, const StandIns *a, const StandIns *b, const ComparePlan *plan,
                     Comparison *result);
