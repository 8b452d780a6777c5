// Reads everything but the events, and notes where those are.
#include "base/buffer.h"
#include "os/file_kind.h"
#include "trace/file/format.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_SUMMARY_BYTES = 40,  // four numbers
};

Error *trace_damaged(const Trace *trace, uint64_t offset)
{
    return error_new("%s: is damaged near byte %" PRIu64 "; record it again, or read what comes "
                     "before with 'head -c'",
                     trace->path, offset);
}

Error *trace_read_at(const Trace *trace, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t length =
            pread(trace->fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (length < 0 && errno != EINTR)
            return error_from_errno("%s: cannot read", trace->path);
        if (length == 0)
            return error_new("%s: changed while it was being read; try again", trace->path);
        done += length > 0 ? (size_t)length : 0;
    }
    return NULL;
}

static uint64_t read_below(Cursor *in, uint64_t limit)
{
    uint64_t value = cursor_uleb(in);
    in->failed |= value >= limit;
    return in->failed ? 0 : value;
}

static uint64_t read_time(Trace *trace, Cursor *in)
{
    uint64_t time = read_below(in, MAX_TRACE_TIME);
    trace->duration = MAX(trace->duration, time);
    return time;
}

static void read_start(Trace *trace, Cursor *in)
{
    trace->wall_clock = cursor_uleb(in);
    for (uint64_t words = cursor_uleb(in); words > 0 && !in->failed; words--)
        VEC_PUSH(&trace->command, xstrdup(cursor_string(in)));
}

static void read_module(Trace *trace, Cursor *in)
{
    char *path = xstrdup(cursor_string(in));
    VEC_PUSH(&trace->modules, {path, xstrdup(cursor_string(in))});
}

static void read_place(Trace *trace, Cursor *in)
{
    uint32_t module = (uint32_t)read_below(in, trace->modules.count);
    VEC_PUSH(&trace->places, {module, cursor_uleb(in)});
}

static void read_name(Trace *trace, Cursor *in)
{
    TraceName name = {0};
    name.group = (uint8_t)read_below(in, TRACE_GROUP_COUNT);
    name.act = (uint8_t)read_below(in, TRACE_ACT_COUNT);
    name.place = (uint32_t)read_below(in, trace->places.count + 1) - 1;
    name.text = xstrdup(cursor_string(in));
    VEC_PUSH(&trace->names, name);
}

// A later entry for a thread replaces the earlier.
static void read_thread(Trace *trace, Cursor *in)
{
    size_t index = read_below(in, trace->threads.count + 1);
    if (index == trace->threads.count)
        VEC_PUSH(&trace->threads, {0});
    TraceThread *thread = &trace->threads.items[index];
    thread->pid = (uint32_t)read_below(in, NONE);
    thread->tid = (uint32_t)read_below(in, NONE);
    thread->start = read_time(trace, in);
    uint64_t end = read_time(trace, in);
    thread->end = MAX(MAX(end, thread->end), thread->start);
    thread->cpu_ns = cursor_uleb(in);
    free(thread->name);
    thread->name = xstrdup(cursor_string(in));
}

static void read_cpu(Trace *trace, Cursor *in)
{
    size_t index = read_below(in, trace->threads.count);
    CpuReading reading = {.time = read_time(trace, in)};
    reading.running_ns = read_below(in, MAX_TRACE_TIME);
    reading.ready_ns = read_below(in, MAX_TRACE_TIME);
    if (in->failed)
        return;
    TraceThread *thread = &trace->threads.items[index];
    CpuReading last = thread->readings.count ? VEC_LAST(&thread->readings) : (CpuReading){0};
    VEC_PUSH(&thread->readings,
             {MAX(reading.time, last.time), MAX(reading.running_ns, last.running_ns),
              MAX(reading.ready_ns, last.ready_ns)});
}

static void read_omitted(Trace *trace, Cursor *in)
{
    size_t index = read_below(in, trace->names.count);
    for (Omission omission = 0; omission < OMISSION_COUNT && !in->failed; omission++)
        trace->names.items[index].omitted[omission] = cursor_uleb(in);
}

static void read_entry(Trace *trace, EntryType type, Cursor *in)
{
    switch (type) {
    case ENTRY_START:
        read_start(trace, in);
        break;
    case ENTRY_MODULE:
        read_module(trace, in);
        break;
    case ENTRY_PLACE:
        read_place(trace, in);
        break;
    case ENTRY_NAME:
        read_name(trace, in);
        break;
    case ENTRY_THREAD:
        read_thread(trace, in);
        break;
    case ENTRY_OMITTED:
        read_omitted(trace, in);
        break;
    case ENTRY_LOST:
        trace->dropped = cursor_uleb(in);
        trace->overwritten = cursor_uleb(in);
        break;
    case ENTRY_PAUSE:
        VEC_PUSH(&trace->pauses, {.start = read_time(trace, in)});
        VEC_LAST(&trace->pauses).end = read_time(trace, in);
        break;
    case ENTRY_END:
        read_time(trace, in);
        trace->status = (int)read_below(in, 257) - 1;
        trace->signal = cursor_left(in) ? (int)read_below(in, 128) : 0;
        trace->victim = cursor_left(in) ? (uint32_t)read_below(in, NONE) : 0;
        trace->victim_signal = cursor_left(in) ? (int)read_below(in, 128) : 0;
        trace->heap_gaps = cursor_left(in) ? (unsigned)read_below(in, NONE) : 0;
        trace->is_cut = false;
        break;
    case ENTRY_CPU:
        read_cpu(trace, in);
        break;
    default:
        break;
    }
}

// An act decides which fields its events have, so one that is not known cannot be passed over.
static bool is_later_name(Cursor in)
{
    uint64_t group = cursor_uleb(&in);
    uint64_t act = cursor_uleb(&in);
    return !in.failed && (group >= TRACE_GROUP_COUNT || act >= TRACE_ACT_COUNT);
}

// The events of a block that is cut are not counted, since its header says too many.
static void note_block(Trace *trace, TraceBlock block, Cursor *in)
{
    size_t index = read_below(in, trace->threads.count);
    block.time = read_below(in, MAX_TRACE_TIME);
    uint64_t end = block.time + read_below(in, MAX_TRACE_TIME - block.time);
    uint64_t events = read_below(in, MAX_ENTRY_BYTES);
    if (in->failed) {
        in->failed = !block.is_cut;
        return;
    }
    TraceThread *thread = &trace->threads.items[index];
    VEC_PUSH(&thread->blocks, block);
    thread->start = MIN(thread->start, block.time);
    thread->end = MAX(thread->end, end);
    trace->duration = MAX(trace->duration, end);
    thread->events += block.is_cut ? 0 : events;
    trace->events += block.is_cut ? 0 : events;
}

static Error *read_entries(Trace *trace, uint64_t file_size, Buffer *bytes)
{
    for (uint64_t at = FILE_HEADER_BYTES; at + ENTRY_HEADER_BYTES <= file_size;) {
        uint8_t header[ENTRY_HEADER_BYTES];
        TRY(trace_read_at(trace, at, header, sizeof header));
        Cursor in = cursor_over(header, sizeof header, 0);
        EntryType type = (EntryType)cursor_uint(&in, 1);
        uint64_t size = cursor_uint(&in, 4);
        at += ENTRY_HEADER_BYTES;
        bool is_cut = size > file_size - at;
        // After a power cut a file may end in zeros.
        if (type == 0 || (is_cut && type != ENTRY_EVENTS && size <= MAX_ENTRY_BYTES))
            return NULL;
        if (size > MAX_ENTRY_BYTES)
            return trace_damaged(trace, at - ENTRY_HEADER_BYTES);
        size = MIN(size, file_size - at);
        size_t wanted = type == ENTRY_EVENTS ? MIN(size, BLOCK_SUMMARY_BYTES) : size;
        VEC_RESERVE(bytes, wanted + 1);
        TRY(trace_read_at(trace, at, bytes->items, wanted));
        in = cursor_over(bytes->items, wanted, 0);
        if (type == ENTRY_NAME && is_later_name(in))
            return error_new(
                "%s: has a kind of event that this hone does not know; use a newer hone",
                trace->path);
        if (type == ENTRY_EVENTS)
            note_block(trace, (TraceBlock){at, 0, (uint32_t)size, is_cut}, &in);
        else
            read_entry(trace, type, &in);
        if (in.failed)
            return trace_damaged(trace, at - ENTRY_HEADER_BYTES);
        at += size;
    }
    return NULL;
}

Error *trace_open_descriptor(const char *path, int fd, Trace *trace)
{
    *trace = (Trace){xstrdup(path), fd, .status = -1, .is_cut = true};
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return error_new("%s: is not a regular file", path);
    uint8_t header[FILE_HEADER_BYTES] = {0};
    TRY(trace_read_at(trace, 0, header, MIN(sizeof header, (uint64_t)status.st_size)));
    Cursor in = cursor_over(header, sizeof header, 0);
    if (kind_of_bytes(in) != FILE_TRACE || status.st_size < FILE_HEADER_BYTES)
        return error_new("%s: is not a trace; 'hone trace' writes those", path);
    cursor_take(&in, strlen(TRACE_MAGIC));
    uint64_t version = cursor_uint(&in, 4);
    trace->marks_indirect_calls = version > 1;
    if (version < 1 || version > TRACE_VERSION)
        return error_new("%s: is a trace of version %" PRIu64
                         ", and this hone reads up to version %d; "
                         "use a newer hone",
                         path, version, TRACE_VERSION);
    Buffer bytes = {0};
    Error *error = read_entries(trace, (uint64_t)status.st_size, &bytes);
    VEC_FREE(&bytes);
    return error;
}

Error *trace_open(const char *path, Trace *trace)
{
    *trace = (Trace){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == ENOENT)
        return error_new("%s: no such file; record it with 'hone trace -- COMMAND'", path);
    if (fd < 0)
        return error_from_errno("%s: cannot read", path);
    return trace_open_descriptor(path, fd, trace);
}
