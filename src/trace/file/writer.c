#include "trace/file/writer.h"

#include "trace/clock.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum {
    PENDING_BYTES = 256 << 10,
    MAX_COMMAND_BYTES = 1 << 20,
};

static size_t begin_entry(Buffer *out, EntryType type)
{
    buffer_uint(out, type, ENTRY_HEADER_BYTES);
    return out->count;
}

static void end_entry(TraceWriter *writer, Buffer *out, size_t start)
{
    store_uint(out->items + start - 4, out->count - start, 4);
    writer->size += out->count - start + ENTRY_HEADER_BYTES;
}

// `first` and `second` may be NULL.
static void put_entry(TraceWriter *writer, EntryType type, const uint64_t *numbers, size_t count,
                      const char *first, const char *second)
{
    Buffer *out = &writer->pending;
    size_t start = begin_entry(out, type);
    for (size_t i = 0; i < count; i++)
        buffer_uleb(out, numbers[i]);
    if (first)
        buffer_string(out, first);
    if (second)
        buffer_string(out, second);
    end_entry(writer, out, start);
}

static void put_start(TraceWriter *writer)
{
    // The lock says who is writing the trace.
    fcntl(writer->file->fd, F_SETLK, &(struct flock){.l_type = F_WRLCK});
    Buffer *out = &writer->pending;
    buffer_bytes(out, TRACE_MAGIC, strlen(TRACE_MAGIC));
    buffer_uint(out, TRACE_VERSION, 4);
    size_t start = begin_entry(out, ENTRY_START);
    buffer_uleb(out, writer->trace.wall_clock);
    buffer_uleb(out, writer->trace.command.count);
    VEC_EACH (word, &writer->trace.command)
        buffer_string(out, *word);
    end_entry(writer, out, start);
}

static void put_new_names(TraceWriter *writer)
{
    const Trace *trace = &writer->trace;
    for (; writer->modules_written < trace->modules.count; writer->modules_written++) {
        const TraceModule *module = &trace->modules.items[writer->modules_written];
        put_entry(writer, ENTRY_MODULE, NULL, 0, module->path, module->build_id);
    }
    for (; writer->places_written < trace->places.count; writer->places_written++) {
        const TracePlace *place = &trace->places.items[writer->places_written];
        put_entry(writer, ENTRY_PLACE, (uint64_t[]){place->module, place->address}, 2, NULL, NULL);
    }
    for (; writer->names_written < trace->names.count; writer->names_written++) {
        const TraceName *name = &trace->names.items[writer->names_written];
        put_entry(writer, ENTRY_NAME,
                  (uint64_t[]){name->group, name->act, (uint32_t)(name->place + 1)}, 3, name->text,
                  NULL);
        VEC_PUSH(&writer->omitted_written, 0);
    }
}

static void put_counts(TraceWriter *writer)
{
    const Trace *trace = &writer->trace;
    for (size_t i = 0; i < trace->names.count; i++) {
        const TraceName *name = &trace->names.items[i];
        if (name_omitted(name) == writer->omitted_written.items[i])
            continue;
        uint64_t numbers[1 + OMISSION_COUNT] = {i};
        memcpy(numbers + 1, name->omitted, sizeof name->omitted);
        put_entry(writer, ENTRY_OMITTED, numbers, COUNT_OF(numbers), NULL, NULL);
        writer->omitted_written.items[i] = name_omitted(name);
    }
    if (trace->dropped + trace->overwritten != writer->lost_written)
        put_entry(writer, ENTRY_LOST, (uint64_t[]){trace->dropped, trace->overwritten}, 2, NULL,
                  NULL);
    writer->lost_written = trace->dropped + trace->overwritten;
    for (; writer->pauses_written < trace->pauses.count; writer->pauses_written++) {
        const TracePause *pause = &trace->pauses.items[writer->pauses_written];
        if (pause->end == UINT64_MAX)
            break;
        put_entry(writer, ENTRY_PAUSE, (uint64_t[]){pause->start, pause->end}, 2, NULL, NULL);
    }
}

static void put_thread(TraceWriter *writer, uint32_t index)
{
    const TraceThread *thread = &writer->trace.threads.items[index];
    const uint64_t numbers[] = {index,         thread->pid, thread->tid,
                                thread->start, thread->end, thread->cpu_ns};
    put_entry(writer, ENTRY_THREAD, numbers, COUNT_OF(numbers), thread->name, NULL);
}

void writer_put_thread(TraceWriter *writer, uint32_t index)
{
    if (!writer->flight_bytes)
        put_thread(writer, index);
}

// A flight recorder has no room for them.
void writer_put_cpu(TraceWriter *writer, uint32_t thread, CpuReading reading)
{
    if (!writer->flight_bytes)
        put_entry(writer, ENTRY_CPU,
                  (uint64_t[]){thread, reading.time, reading.running_ns, reading.ready_ns}, 4, NULL,
                  NULL);
}

static void write_pending(TraceWriter *writer)
{
    if (!writer->error)
        writer->error = new_file_write(writer->file, writer->pending.items, writer->pending.count);
    writer->pending.count = 0;
}

static void put_block(TraceWriter *writer, const Buffer *entry)
{
    put_new_names(writer);
    buffer_bytes(&writer->pending, entry->items, entry->count);
    if (writer->pending.count >= PENDING_BYTES)
        write_pending(writer);
}

static void keep_block(TraceWriter *writer, KeptBlock block)
{
    VEC_PUSH(&writer->kept, block);
    writer->kept_bytes += block.entry.count;
    while (writer->kept_bytes > writer->flight_bytes) {
        KeptBlock *oldest = &writer->kept.items[writer->first_kept++];
        writer->kept_bytes -= oldest->entry.count;
        writer->trace.overwritten += oldest->events;
        VEC_FREE(&oldest->entry);
    }
    if (writer->first_kept > writer->kept.count / 2) {
        writer->kept.count -= writer->first_kept;
        memmove(writer->kept.items, writer->kept.items + writer->first_kept,
                writer->kept.count * sizeof block);
        writer->first_kept = 0;
    }
}

void writer_end_block(TraceWriter *writer, ThreadWriter *thread)
{
    if (!thread->events)
        return;
    Buffer entry = {0};
    size_t start = begin_entry(&entry, ENTRY_EVENTS);
    buffer_uleb(&entry, thread->thread);
    buffer_uleb(&entry, thread->first_time);
    buffer_uleb(&entry, thread->time - thread->first_time);
    buffer_uleb(&entry, thread->events);
    buffer_bytes(&entry, thread->context.items, thread->context.count);
    buffer_bytes(&entry, thread->bytes.items, thread->bytes.count);
    writer->size -= thread->bytes.count;
    end_entry(writer, &entry, start);
    if (writer->flight_bytes) {
        keep_block(writer, (KeptBlock){entry, thread->events});
    } else {
        put_block(writer, &entry);
        VEC_FREE(&entry);
    }
    thread->events = 0;
    thread->bytes.count = 0;
}

static void put_kept(TraceWriter *writer)
{
    writer->modules_written = writer->places_written = writer->names_written = 0;
    writer->pauses_written = writer->omitted_written.count = writer->lost_written = 0;
    put_start(writer);
    for (uint32_t i = 0; i < writer->trace.threads.count; i++)
        put_thread(writer, i);
    for (size_t i = writer->first_kept; i < writer->kept.count; i++)
        put_block(writer, &writer->kept.items[i].entry);
}

// A flight recorder's last flush stays in place until this one is whole.
void writer_flush(TraceWriter *writer, bool with_counts)
{
    NewFile last = *writer->file;
    bool is_afresh = writer->flight_bytes && !writer->error;
    if (is_afresh) {
        writer->error = new_file_open(last.path, FILE_ANY, 0600, writer->file);
        put_kept(writer);
    }
    if (with_counts) {
        put_new_names(writer);
        put_counts(writer);
    }
    write_pending(writer);
    if (is_afresh && !writer->error)
        writer->error = new_file_commit(writer->file);
    if (is_afresh)
        new_file_close(&last);
}

void writer_init(TraceWriter *writer, NewFile *file, char *const *command, uint64_t flight_bytes)
{
    *writer = (TraceWriter){.file = file, .flight_bytes = flight_bytes, .size = FILE_HEADER_BYTES};
    writer->trace.wall_clock = system_clock_ns(CLOCK_REALTIME);
    for (size_t size = 0; *command && (size += strlen(*command) + 1) < MAX_COMMAND_BYTES; command++)
        VEC_PUSH(&writer->trace.command, xstrdup(*command));
    put_start(writer);
    write_pending(writer);
}

void writer_finish(TraceWriter *writer)
{
    writer_flush(writer, true);
    const Trace *trace = &writer->trace;
    const uint64_t fields[] = {trace->duration, trace->status + 1,    trace->signal,
                               trace->victim,   trace->victim_signal, trace->heap_gaps};
    put_entry(writer, ENTRY_END, fields, COUNT_OF(fields), NULL, NULL);
    write_pending(writer);
}

void writer_deinit(TraceWriter *writer)
{
    trace_close(&writer->trace);
    error_destroy(writer->error);
    VEC_FREE(&writer->pending);
    VEC_FREE(&writer->omitted_written);
    VEC_EACH (block, &writer->kept)
        VEC_FREE(&block->entry);
    VEC_FREE(&writer->kept);
}
