#include "recording/file.h"

#include <zlib.h>

enum {
    COMPRESSION_LEVEL = 1,
    PIECE_BYTES = 1 << 20,
    PIECE_ITEMS = 1 << 14,
};

void recording_seal_chunk(Buffer *out, Cursor entries, ZSTD_CCtx *compressor)
{
    size_t start = out->count;
    buffer_fill(out, 0, 12);
    VEC_RESERVE(out, out->count + entries.size);
    size_t size = 0;
    if (compressor)
        size = ZSTD_compressCCtx(compressor, out->items + out->count, entries.size - 1,
                                 entries.data, entries.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size) || size * MAX_CHUNK_RATIO < entries.size)
        buffer_bytes(out, entries.data, entries.size);
    else
        out->count += size;
    uint8_t *header = out->items + start;
    store_uint(header + 4, out->count - start - 12, 4);
    store_uint(header + 8, entries.size, 4);
    store_uint(header, crc32_z(0, header + 4, out->count - start - 4), 4);
}

static void end_chunk(RecordingWriter *writer)
{
    if (writer->chunk.count)
        recording_seal_chunk(&writer->out, cursor_over(writer->chunk.items, writer->chunk.count, 0),
                             writer->compressor);
    writer->chunk.count = 0;
}

static void put_bytes(Buffer *out, const Buffer *bytes)
{
    buffer_uleb(out, bytes->count);
    buffer_bytes(out, bytes->items, bytes->count);
}

static void end_entry(RecordingWriter *writer, EntryKind kind)
{
    buffer_uleb(&writer->chunk, kind);
    put_bytes(&writer->chunk, &writer->entry);
    writer->entry.count = 0;
    if (writer->chunk.count >= PIECE_BYTES)
        end_chunk(writer);
}

static void put_words(Buffer *out, const StringVec *words)
{
    buffer_uleb(out, words->count);
    VEC_EACH (word, words)
        buffer_string(out, *word);
}

static void write_start(RecordingWriter *writer, const Recording *recording)
{
    writer->started = true;
    writer->compressor = ZSTD_createCCtx();
    buffer_bytes(&writer->out, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_uint(&writer->out, recording->is_wall ? WALL_RECORDING_VERSION : RECORDING_VERSION, 4);
    buffer_uleb(&writer->entry, recording->start_time);
    buffer_uleb(&writer->entry, recording->frequency);
    put_words(&writer->entry, &recording->command);
    put_words(&writer->entry, &recording->options);
    end_entry(writer, ENTRY_START);
}

static void write_events(RecordingWriter *writer, const Recording *recording)
{
    while (writer->events < recording->events.count) {
        const RecordedEvent *event = &recording->events.items[writer->events++];
        buffer_string(&writer->entry, event->name);
        buffer_uleb(&writer->entry, event->is_time);
        end_entry(writer, ENTRY_EVENT);
    }
}

static void write_image(RecordingWriter *writer, EntryKind kind, uint32_t module, Buffer *image)
{
    for (size_t at = 0; at < image->count; at += PIECE_BYTES) {
        buffer_uleb(&writer->entry, module);
        buffer_bytes(&writer->entry, image->items + at, MIN(PIECE_BYTES, image->count - at));
        end_entry(writer, kind);
    }
    VEC_FREE(image);
}

static void write_module(RecordingWriter *writer, RecordedModule *module, uint32_t index)
{
    Buffer *entry = &writer->entry;
    buffer_uleb(entry, module->kind);
    buffer_string(entry, module->path);
    put_bytes(entry, &module->build_id);
    buffer_uleb(entry, module->file_size);
    buffer_uleb(entry, module->file_time);
    buffer_uleb(entry, module->has_offsets);
    end_entry(writer, ENTRY_MODULE);
    write_image(writer, ENTRY_IMAGE, index, &module->image);
    write_image(writer, ENTRY_DEBUG_IMAGE, index, &module->debug_image);
}

static void write_modules(RecordingWriter *writer, Recording *recording)
{
    for (uint32_t i = 0; i < recording->modules.count; i++) {
        RecordedModule *module = &recording->modules.items[i];
        if (i == writer->symbols.count) {
            write_module(writer, module, i);
            VEC_PUSH(&writer->symbols, 0);
        }
        while (writer->symbols.items[i] < module->symbols.count) {
            const RecordedSymbol *symbol = &module->symbols.items[writer->symbols.items[i]++];
            buffer_uleb(&writer->entry, i);
            buffer_uleb(&writer->entry, symbol->address);
            buffer_uleb(&writer->entry, symbol->size);
            buffer_string(&writer->entry, symbol->name);
            end_entry(writer, ENTRY_SYMBOL);
        }
    }
}

static void write_threads(RecordingWriter *writer, const Recording *recording)
{
    while (writer->processes < recording->processes.count) {
        const RecordedProcess *process = &recording->processes.items[writer->processes++];
        buffer_uleb(&writer->entry, process->pid);
        buffer_string(&writer->entry, process->name);
        end_entry(writer, ENTRY_PROCESS);
    }
    for (size_t i = 0; i < recording->threads.count; i++) {
        const RecordedThread *thread = &recording->threads.items[i];
        if (i == writer->thread_names.count)
            VEC_PUSH(&writer->thread_names, NULL);
        char **written = &writer->thread_names.items[i];
        if (*written && strcmp(*written, thread->name) == 0)
            continue;
        free(*written);
        *written = xstrdup(thread->name);
        buffer_uleb(&writer->entry, thread->process);
        buffer_uleb(&writer->entry, thread->tid);
        buffer_string(&writer->entry, thread->name);
        end_entry(writer, ENTRY_THREAD);
    }
}

static void write_stacks(RecordingWriter *writer, const Recording *recording)
{
    while (writer->frames < recording->frames.count) {
        const StackFrame *frame = &recording->frames.items[writer->frames++];
        buffer_uleb(&writer->entry, (uint64_t)frame->module << 1 | frame->is_return);
        buffer_uleb(&writer->entry, frame->address);
        if (writer->frames == recording->frames.count || writer->frames % PIECE_ITEMS == 0)
            end_entry(writer, ENTRY_FRAMES);
    }
    while (writer->stacks < recording->stacks.count) {
        const StackNode *node = &recording->stacks.items[writer->stacks];
        buffer_uleb(&writer->entry, node->caller == NONE ? 0 : writer->stacks - node->caller);
        buffer_uleb(&writer->entry, node->frame);
        if (++writer->stacks == recording->stacks.count || writer->stacks % PIECE_ITEMS == 0)
            end_entry(writer, ENTRY_STACKS);
    }
}

// `run` may be NULL.
static void put_branches(Buffer *out, const Recording *recording, const BranchRun *run)
{
    buffer_uleb(out, run ? run->count : 0);
    for (size_t i = 0; run && i < run->count; i++) {
        const Branch *branch = &recording->branches.items[run->first + i];
        buffer_uleb(out, (uint64_t)branch->from << 1 | branch->mispredicted);
        buffer_uleb(out, branch->to);
    }
}

static void write_samples(RecordingWriter *writer, Recording *recording)
{
    Buffer *entry = &writer->entry;
    Sample before = {0};
    size_t run = 0;
    for (size_t i = 0; i < recording->samples.count; i++) {
        const Sample *sample = &recording->samples.items[i];
        buffer_uleb(entry, sample->time - before.time);
        buffer_sleb(entry, (int64_t)(sample->weight - before.weight));
        buffer_sleb(entry, (int64_t)sample->stack - before.stack);
        buffer_uleb(entry, sample->thread);
        buffer_uleb(entry, sample->event);
        buffer_uleb(entry, sample->cpu);
        if (recording->is_wall) {
            buffer_uleb(entry, sample->state);
            buffer_uleb(entry, sample->count);
        }
        bool has_run =
            run < recording->branch_runs.count && recording->branch_runs.items[run].sample == i;
        put_branches(entry, recording, has_run ? &recording->branch_runs.items[run++] : NULL);
        before = *sample;
        if (i + 1 == recording->samples.count || entry->count >= PIECE_BYTES) {
            end_entry(writer, ENTRY_SAMPLES);
            before = (Sample){0};
        }
    }
    recording->samples.count = recording->branches.count = recording->branch_runs.count = 0;
}

void recording_writer_add(RecordingWriter *writer, Recording *recording, bool is_last)
{
    if (!writer->started)
        write_start(writer, recording);
    bool has_samples = recording->samples.count > 0;
    write_events(writer, recording);
    write_modules(writer, recording);
    write_threads(writer, recording);
    write_stacks(writer, recording);
    write_samples(writer, recording);
    if (has_samples || is_last) {
        buffer_uleb(&writer->entry, recording->lost);
        buffer_uleb(&writer->entry, recording->cut);
        buffer_uleb(&writer->entry, recording->joined);
        end_entry(writer, ENTRY_TOTALS);
    }
    if (is_last)
        end_entry(writer, ENTRY_END);
    end_chunk(writer);
}

void recording_writer_deinit(RecordingWriter *writer)
{
    VEC_FREE(&writer->out);
    VEC_FREE(&writer->chunk);
    VEC_FREE(&writer->entry);
    VEC_FREE(&writer->symbols);
    string_vec_free(&writer->thread_names);
    ZSTD_freeCCtx(writer->compressor);
}
