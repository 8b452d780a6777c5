// The collector's hold on one thread's slot and chunks.
#pragma once

#include "os/blocked.h"
#include "trace/collect/collector.h"

// A chunk with a record that was reserved and not finished. Its thread is in a signal handler, and
// may yet come back to write it.
typedef struct {
    uint32_t chunk, hole;
} HeldChunk;

typedef struct {
    ThreadSlot *slot;
    Track track;
    uint32_t chunk, at;  // where the next record is; 0 before the first chunk
    uint32_t hole;       // the first in this chunk, or NONE
    VEC(HeldChunk) held;
    U64Vec counts_seen;
    uint64_t last_active, next_check;
    // What /proc said when it was last asked, when that had last changed, and when to ask again.
    CpuReading cpu;
    CpuTimes cpu_bias;  // what it says beyond this thread's own
    uint64_t cpu_changed, next_look;
    bool is_cpu_written;
} Follower;

typedef struct {
    Collection given;
    Recorder recorder;
    uint32_t pauses_read;
    uint64_t freed;  // chunks and slots
} Draining;

// Brings the trace's pauses up to date.
void read_pauses(Draining *draining);

Follower *follower_create(Draining *draining, ThreadSlot *slot);
// Takes records until there are no more, or it has had its share. Returns how many bytes.
size_t follower_drain(Draining *draining, Follower *follower);
// Whether it has written nothing that has not been taken.
bool follower_is_drained(const Follower *follower);
// Writes all that is known of the thread so far.
void follower_flush(Draining *draining, Follower *follower, uint64_t now);
// Takes the rest and releases the follower. The slot is freed too if its thread is gone.
void follower_finish(Draining *draining, Follower *follower, uint64_t now, bool is_gone);
