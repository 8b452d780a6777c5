// libhone: how many cycles an iteration of a loop takes on a model of a CPU, and what limits it.
// The rules at the top of hone.h hold here too. An analysis needs neither its graph nor its module
// once it is made.
#ifndef HONE_PIPELINE_H
#define HONE_PIPELINE_H

#include <hone/hone.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct HonePipeline HonePipeline;

// The CPUs that have a model, such as "skylake" and "zen3".
const char *hone_pipeline_cpu(size_t index);

// For both, `cpu` is one of those names, or NULL for this machine's. One without a model is
// HONE_BAD_ARGUMENT.

// The loop has no sub-loops. If there are several ways around it, this takes the one with the
// fewest calls, and of those the longest.
HoneError *hone_pipeline_of_loop(const HoneLoop *loop, const char *cpu, HonePipeline **pipeline);
// Takes the blocks, in this order, as one iteration.
HoneError *hone_pipeline_of_blocks(const HoneBlock *const *blocks, size_t count, const char *cpu,
                                   HonePipeline **pipeline);
void hone_pipeline_free(HonePipeline *pipeline);

typedef enum {
    HONE_LIMIT_UNKNOWN,  // the model has no figures for one of the instructions
    HONE_LIMIT_DEPENDENCY_CHAIN,
    HONE_LIMIT_PORT,
    HONE_LIMIT_ISSUE_WIDTH,
    HONE_LIMIT_FRONT_END,
    HONE_LIMIT_WINDOW,  // too few instructions in flight to hide the latency
} HoneLimit;

// Per iteration, without the time spent in callees. NAN if the limit is HONE_LIMIT_UNKNOWN.
double hone_pipeline_cycles(const HonePipeline *pipeline);
HoneLimit hone_pipeline_limit(const HonePipeline *pipeline);
// The cycles that this limit alone would take; 0 for HONE_LIMIT_UNKNOWN and HONE_LIMIT_WINDOW.
double hone_pipeline_bound(const HonePipeline *pipeline, HoneLimit limit);

// An execution port, or another unit such as a divider.
typedef struct {
    const char *name;
    double cycles;  // that it is busy in an iteration
} HonePort;

typedef struct {
    HoneFileAddress address;
    const char *unknown;        // why the model has no figures for it, or NULL
    const double *port_cycles;  // for each port, by its index
    unsigned slots;             // of the issue width
    unsigned load_latency;      // 0 if it loads nothing
    unsigned latency;           // after the load
    unsigned chain_latency;     // what it adds to the critical chain
    bool is_critical;
} HoneInstructionCost;

// The cycles in which an instruction did things, counted from the loop's start.
typedef struct {
    uint32_t issued, started, finished, retired;
} HonePassage;

const HonePort *hone_pipeline_port(const HonePipeline *pipeline, size_t index);
// In the order in which they run.
const HoneInstructionCost *hone_pipeline_instruction(const HonePipeline *pipeline, size_t index);
// NULL past the last instruction, or past the iterations that are kept, which are at least three.
const HonePassage *hone_pipeline_passage(const HonePipeline *pipeline, size_t iteration,
                                         size_t instruction);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
