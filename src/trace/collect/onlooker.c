#include "trace/collect/onlooker.h"

#include "os/blocked.h"
#include "os/proc.h"
#include "recording/recorded_file.h"
#include "recording/unwind/stack_memory.h"

#include <linux/futex.h>

enum {
    LEAST_PAUSE = 4000000,
    PAUSE_PER_THREAD = 200000,
    LONGEST_PAUSE = 100000000,  // for a thread that has long been asleep
    STACK_BYTES = 16384,
};

// A blocked thread's memory.
typedef struct {
    Catalog *catalog;
    CodeMappings mappings;
    Cursor stack;
} Snapshot;

static uint32_t place_at(Snapshot *snapshot, uint64_t address)
{
    VEC_EACH (mapping, &snapshot->mappings) {
        if (address < mapping->start || address >= mapping->end || *mapping->path != '/')
            continue;
        ElfFile elf;
        Error *error = elf_open(catalog_file_behind(snapshot->catalog, mapping->path), &elf);
        uint32_t place =
            error ? NONE
                  : catalog_place_in_file(
                        snapshot->catalog, mapping->path,
                        address_of_offset(&elf, address - mapping->start + mapping->offset));
        error_destroy(error);
        elf_deinit(&elf);
        return place;
    }
    return NONE;
}

static uint32_t word_of_snapshot(void *context, size_t index)
{
    Snapshot *snapshot = context;
    Cursor in = snapshot->stack;
    cursor_seek(&in, index * WORD_BYTES);
    return place_at(snapshot, cursor_uint(&in, WORD_BYTES));
}

// Like any other, it is the first in the program's own code.
static uint32_t find_site(Recorder *recorder, const ThreadSlot *slot, const BlockedAt *at)
{
    Buffer copy = {0};
    Snapshot snapshot = {&recorder->catalog,
                         .stack = read_process_memory(slot->tid, at->stack, STACK_BYTES, &copy)};
    proc_read_code(slot->pid, &snapshot.mappings);
    uint32_t inner = place_at(&snapshot, at->pc);
    uint32_t site = climb_from(&recorder->climber, inner, word_of_snapshot, &snapshot);
    code_mappings_deinit(&snapshot.mappings);
    VEC_FREE(&copy);
    return site == NONE ? inner : site;
}

static bool is_in_library_call(const Track *track)
{
    return track->frames.count && VEC_LAST(&track->frames).function == NONE;
}

// A join has its own event. It waits for a shared word to stop being the other thread's id.
static bool is_join(const ThreadSlot *slot, const BlockedAt *at)
{
    ThreadState state;
    return !(at->arguments[1] & FUTEX_PRIVATE_FLAG) &&
           thread_state_read(slot->pid, (uint32_t)at->arguments[2], &state);
}

// `busy` is how long it has had or wanted a CPU since the last look, at `then`. A wait that has
// ended is taken to have filled the start of the rest, and one that has begun its end.
static void look_for_wait(Recorder *recorder, Follower *follower, uint64_t then, uint64_t busy,
                          uint64_t now)
{
    Track *track = &follower->track;
    if (is_in_library_call(track) && !track->wait_end)
        return;
    BlockedAt at;
    blocked_read(follower->slot->pid, follower->slot->tid, &at);
    bool waits = at.pc && blocked_is_on_futex(&at) && !is_join(follower->slot, &at);
    uint64_t idle = now - then - MIN(busy, now - then);
    if (!follower_is_drained(follower)) {
        track->wait_end = track->wait_end ? then + idle + 1 : 0;
        return;
    }
    if (track->wait_end) {
        idle /= waits ? 2 : 1;
        track_end_wait(recorder, track, then + idle);
    }
    if (waits)
        track_begin_wait(recorder, track, now - idle,
                         &(EventValues){at.arguments[0],
                                        .site = find_site(recorder, follower->slot, &at),
                                        .text = ""});
}

// The last of a run of equal readings tells when a thread woke.
static void note_reading(Draining *draining, Follower *follower, CpuReading reading)
{
    TraceWriter *writer = &draining->recorder.writer;
    uint64_t most = draining->given.settings->max_bytes;
    if (!most || writer->size < most) {
        if (!follower->is_cpu_written)
            writer_put_cpu(writer, follower->track.out.thread, follower->cpu);
        writer_put_cpu(writer, follower->track.out.thread, reading);
    }
    follower->cpu_changed = reading.time;
}

void look_at_thread(Draining *draining, Follower *follower, uint64_t now, size_t threads)
{
    const ThreadSlot *slot = follower->slot;
    const Session *session = draining->given.shared->session;
    CpuTimes times;
    if (now < follower->next_look || now <= follower->cpu.time || slot->end_time ||
        slot->pid_namespace != session->pid_namespace ||
        !cpu_times_read(slot->pid, slot->tid, &times))
        return;
    CpuReading last = follower->cpu;
    uint64_t counted = last.running_ns + follower->cpu_bias.running;
    if (is_another_threads_time(counted, times.running, now - last.time))
        follower->cpu_bias =
            (CpuTimes){times.running - last.running_ns, times.ready - last.ready_ns};
    CpuReading reading = {
        now, times.running - follower->cpu_bias.running,
        (uint64_t)MAX((int64_t)(times.ready - follower->cpu_bias.ready), (int64_t)last.ready_ns)};
    uint64_t busy = reading.running_ns - last.running_ns + reading.ready_ns - last.ready_ns;
    if (busy)
        note_reading(draining, follower, reading);
    follower->cpu = reading;
    follower->is_cpu_written = busy;
    if ((busy || !follower->track.wait_end) && session->is_enabled[CALL_futex_sampled] &&
        !(session->detour & DETOUR_SILENT))
        look_for_wait(&draining->recorder, follower, last.time, busy, now);
    uint64_t pause = MIN((now - follower->cpu_changed) / 16, (uint64_t)LONGEST_PAUSE);
    follower->next_look = now + MAX(pause, MAX((uint64_t)LEAST_PAUSE, threads * PAUSE_PER_THREAD));
}
