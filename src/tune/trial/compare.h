// Which of two commands is faster, on a machine that is not quiet.
#pragma once

#include "base/progress.h"
#include "os/child.h"
#include "os/feed.h"
#include "tune/trial/server.h"

enum {
    ENOUGH_ROUNDS = 6,  // for 95% confidence
    MOST_ROUNDS = 30,   // unless more are asked for
    MOST_SERVER_ROUNDS = 200,
};

typedef struct {
    Command command;
    const char *name;  // for errors
} Contender;

typedef struct {
    unsigned rounds;  // 0 to go on until the answer is clear or has taken long
    bool duet;        // both at once on one core, by CPU time; else in turn, by wall time
    // CPU time, and a duet, where a first round shows that they are fair and safe.
    bool adapts;
    bool writes_files;     // is known already
    bool may_discard;      // all such files, so that they do not rule out a duet
    const LoadPlan *load;  // if the commands are servers
} ComparePlan;

static inline unsigned most_rounds(const ComparePlan *plan)
{
    return plan->rounds ? plan->rounds : plan->load ? MOST_SERVER_ROUNDS : MOST_ROUNDS;
}

// What is compared. Manifests store these numbers.
typedef enum {
    BASIS_WALL_TIME,  // unless it is a duet
    BASIS_CPU_TIME,
    BASIS_SERVER_CPU_TIME,
    BASIS_METRIC,
    BASIS_INVERSE_METRIC,
} Basis;

typedef struct {
    uint64_t rounds;  // 0 if nothing was measured
    bool duet;
    uint64_t basis;
    double ratio;                 // the median over the rounds of B's time over A's
    double low, high;             // the true median lies between these,
    double confidence;            // with this probability: at least 0.95 from six rounds on
    double seconds_a, seconds_b;  // medians
    uint64_t peak_a, peak_b;      // the same, as in ChildEnd
} Comparison;

// A command that fails is an error. `feed` may be NULL, for no input.
Error *compare_commands(const Contender pair[2], const ComparePlan *plan, Feed *feed,
                        const Progress *progress, Comparison *result);

bool has_enough_rounds(const Comparison *comparison);
bool is_within_noise(const Comparison *comparison);
