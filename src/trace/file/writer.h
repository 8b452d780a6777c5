// Writes a trace file. The caller adds names, places, modules and threads to `trace` before it uses
// them. A write that fails is remembered, and stops further ones.
#pragma once

#include "base/buffer.h"
#include "os/file.h"
#include "os/new_file.h"
#include "trace/file/format.h"

typedef struct {
    Buffer entry;
    uint64_t events;
} KeptBlock;

typedef struct {
    Trace trace;
    NewFile *file;
    Error *error;
    uint64_t size;  // that the file will have once all so far is written

    Buffer pending;
    size_t modules_written, places_written, names_written, pauses_written;
    U64Vec omitted_written;  // by name
    uint64_t lost_written;

    // A flight recorder keeps its blocks here, and writes the whole file afresh at each flush.
    uint64_t flight_bytes, kept_bytes;
    VEC(KeptBlock) kept;
    size_t first_kept;
} TraceWriter;

// One thread's next block. Set `thread` in a zeroed one.
typedef struct {
    uint32_t thread, events;
    uint64_t first_time, time;
    bool is_indirect;  // the next event is to be marked so
    Buffer context, bytes;
    U32Vec open;  // the names of the calls that have begun and not ended
} ThreadWriter;

typedef struct {
    uint64_t object, detail;
    int64_t result;
    uint32_t site;
    const char *text;
} EventValues;

// `file` is empty. `flight_bytes` is 0 to keep everything.
void writer_init(TraceWriter *writer, NewFile *file, char *const *command, uint64_t flight_bytes);
// Follows any change to the thread's entry in `trace`.
void writer_put_thread(TraceWriter *writer, uint32_t index);
void writer_put_cpu(TraceWriter *writer, uint32_t thread, CpuReading reading);
// Times never go back within a thread. `name` serves for the codes that begin something, and
// `values` is NULL for a function, and for an end that is no return.
void writer_put_event(TraceWriter *writer, ThreadWriter *thread, StreamCode code, uint64_t time,
                      uint32_t name, const EventValues *values);
// The bytes after the time of an instant that has no text. Returns 0 if they do not fit.
size_t pack_instant(const TraceWriter *writer, uint32_t name, const EventValues *values,
                    uint8_t *bytes, size_t room);
void writer_end_block(TraceWriter *writer, ThreadWriter *thread);
void thread_writer_deinit(ThreadWriter *thread);

static inline uint8_t *put_number(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)value | 0x80;
    *at = (uint8_t)value;
    return at + 1;
}

static inline uint8_t *put_indirect_mark(uint8_t *at)
{
    at[0] = CODE_OTHER;
    at[1] = CODE_INDIRECT - CODE_UNWOUND;
    return at + 2;
}

// A flight recorder's are small enough that little is lost with each.
static inline size_t writer_block_bytes(const TraceWriter *writer)
{
    return MIN(writer->flight_bytes ? writer->flight_bytes / 16 : SIZE_MAX, 32 << 10);
}

// Follows the writing of events past the end of `thread->bytes`.
static inline void writer_note_bytes(TraceWriter *writer, ThreadWriter *thread, size_t count)
{
    thread->bytes.count += count;
    writer->size += count;
    if (thread->bytes.count >= writer_block_bytes(writer))
        writer_end_block(writer, thread);
}

// Writes the blocks that have ended. A pause is written once it has an end.
void writer_flush(TraceWriter *writer, bool with_counts);
// Writes the end, from `trace`. The caller takes `error`.
void writer_finish(TraceWriter *writer);
void writer_deinit(TraceWriter *writer);
