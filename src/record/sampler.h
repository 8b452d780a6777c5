// Samples through perf_event_open, and delivers the events in the order of time.
//
// An event that children inherit can have a buffer only if it is tied to one CPU, so there is a
// ring for each, and a sample on one may be noticed before the mapping on another that explains it.
// But whatever is older than the newest record of one pass over the rings has been noticed by the
// end of a second, and can be sorted and delivered.
#pragma once

#include "record/ring.h"
#include "recording/event.h"

typedef struct {
    Ring ring;
    uint32_t cpu;
    U32Vec fds;  // of all the events that write to it; the first is the ring's
} CpuEvents;

typedef struct {
    uint64_t time, position;
    uint32_t ring;
} WaitingRecord;

typedef struct {
    EventHandler *handler;
    void *context;
    struct perf_event_attr attr;  // the layout of records
    VEC(CpuEvents) cpus;
    U32Vec sampling_fds;  // of the events that take samples
    VEC(WaitingRecord) waiting;
    Buffer scratch;
} Sampler;

// The event with all that the sampler needs. It is disabled, and children inherit it.
struct perf_event_attr sampler_attr(struct perf_event_attr event);

// Opens the event for a thread, or for all if `tid` is -1, on one CPU. All of a sampler's events
// have one layout. False, with errno set, on failure.
bool sampler_add(Sampler *sampler, const struct perf_event_attr *attr, pid_t tid, uint32_t cpu);
// Gives each CPU a ring, of less than `capacity` if the limit on locked memory says so, and enables
// the events that do not wait for exec.
Error *sampler_start(Sampler *sampler, size_t capacity);
// Turns the events that take samples on or off, and leaves the others.
void sampler_switch(Sampler *sampler, bool is_on);
// Call this often enough that the rings do not fill. Returns whether all that it delivered could
// as well have come later: only samples, whose stacks were copied whole.
bool sampler_poll(Sampler *sampler);
// Disables the events and delivers all that is left. Returns the kernel's count of lost records,
// which unlike EVENT_LOST includes the last ones; 0 unless PERF_FORMAT_LOST was asked for.
uint64_t sampler_stop(Sampler *sampler);
// Leaves it ready to be used again.
void sampler_close(Sampler *sampler);
