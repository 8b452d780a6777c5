#include "recording/file.h"

#include <zlib.h>

typedef struct {
    Recording *recording;
    Buffer plain;
    ZSTD_DCtx *decompressor;
    bool started, ended;
} Reader;

// Fails the cursor unless `value` is below `limit`.
static uint32_t checked(Cursor *in, uint64_t value, size_t limit)
{
    in->failed |= value >= limit;
    return (uint32_t)value;
}

static uint32_t read_index(Cursor *in, size_t limit)
{
    return checked(in, cursor_uleb(in), limit);
}

static void read_words(Cursor *in, StringVec *words)
{
    for (uint64_t left = cursor_uleb(in); left > 0 && !in->failed; left--)
        VEC_PUSH(words, xstrdup(cursor_string(in)));
}

static void read_start(Cursor *in, Recording *recording)
{
    recording->start_time = cursor_uleb(in);
    recording->frequency = cursor_uleb(in);
    read_words(in, &recording->command);
    read_words(in, &recording->options);
}

static void read_event(Cursor *in, Recording *recording)
{
    const char *name = cursor_string(in);
    bool is_time = cursor_uleb(in);
    checked(in, recording->events.count, MAX_EVENTS);
    if (!in->failed)
        recording_add_event(recording, name, is_time);
}

static void read_module(Cursor *in, Recording *recording)
{
    CodeKind kind = read_index(in, CODE_UNKNOWN + 1);
    const char *path = cursor_string(in);
    if (in->failed)
        return;
    recording_add_module(recording, kind, path);
    RecordedModule *module = &VEC_LAST(&recording->modules);
    Cursor id = cursor_slice(in, cursor_uleb(in));
    if (id.size)
        buffer_bytes(&module->build_id, id.data, id.size);
    module->file_size = cursor_uleb(in);
    module->file_time = cursor_uleb(in);
    module->has_offsets = cursor_uleb(in);
}

static void read_image(Cursor *in, Recording *recording)
{
    uint32_t module = read_index(in, recording->modules.count);
    Cursor piece = cursor_slice(in, cursor_left(in));
    if (!in->failed)
        buffer_bytes(&recording->modules.items[module].image, piece.data, piece.size);
}

static void read_debug_image(Cursor *in, Recording *recording)
{
    uint32_t module = read_index(in, recording->modules.count);
    Cursor piece = cursor_slice(in, cursor_left(in));
    if (!in->failed)
        buffer_bytes(&recording->modules.items[module].debug_image, piece.data, piece.size);
}

static void read_symbol(Cursor *in, Recording *recording)
{
    uint32_t module = read_index(in, recording->modules.count);
    uint64_t address = cursor_uleb(in);
    uint64_t size = cursor_uleb(in);
    const char *name = cursor_string(in);
    if (!in->failed)
        recording_add_symbol(recording, module, address, size, name);
}

static void read_process(Cursor *in, Recording *recording)
{
    uint32_t pid = (uint32_t)cursor_uleb(in);
    recording_add_process(recording, pid, cursor_string(in));
}

static void read_thread(Cursor *in, Recording *recording)
{
    uint32_t process = read_index(in, recording->processes.count);
    uint32_t tid = (uint32_t)cursor_uleb(in);
    const char *name = cursor_string(in);
    if (!in->failed)
        recording_thread(recording, process, tid, name);
}

static void read_frames(Cursor *in, Recording *recording)
{
    while (cursor_left(in) && !in->failed) {
        uint64_t both = cursor_uleb(in);
        uint32_t module = checked(in, both >> 1, recording->modules.count);
        uint64_t address = cursor_uleb(in);
        if (!in->failed)
            VEC_PUSH(&recording->frames, (StackFrame){address, module, both & 1});
    }
}

static void read_stacks(Cursor *in, Recording *recording)
{
    while (cursor_left(in) && !in->failed) {
        uint32_t back = read_index(in, recording->stacks.count + 1);
        uint32_t caller = back ? (uint32_t)recording->stacks.count - back : NONE;
        uint32_t frame = read_index(in, recording->frames.count);
        if (!in->failed)
            VEC_PUSH(&recording->stacks, (StackNode){caller, frame});
    }
}

static void read_branches(Cursor *in, Recording *recording)
{
    for (uint64_t left = cursor_uleb(in); left > 0 && !in->failed; left--) {
        uint64_t both = cursor_uleb(in);
        uint32_t from = checked(in, both >> 1, recording->frames.count);
        uint32_t to = read_index(in, recording->frames.count);
        if (!in->failed)
            recording_add_branch(recording, (Branch){from, to, both & 1});
    }
}

static void read_samples(Cursor *in, Recording *recording)
{
    Sample sample = {.count = 1};
    while (cursor_left(in) && !in->failed) {
        sample.time += cursor_uleb(in);
        sample.weight += (uint64_t)cursor_sleb(in);
        sample.stack =
            checked(in, sample.stack + (uint64_t)cursor_sleb(in), recording->stacks.count);
        sample.thread = read_index(in, recording->threads.count);
        sample.event = (uint16_t)read_index(in, recording->events.count);
        sample.cpu = (uint16_t)cursor_uleb(in);
        if (recording->is_wall) {
            sample.state = read_index(in, STATE_COUNT);
            sample.count = read_index(in, UINT32_MAX);
            in->failed |= !sample.count;
        }
        in->failed |= recording->samples.count && sample.time < VEC_LAST(&recording->samples).time;
        if (in->failed)
            return;
        VEC_PUSH(&recording->samples, sample);
        read_branches(in, recording);
    }
}

static void read_totals(Cursor *in, Recording *recording)
{
    recording->lost = cursor_uleb(in);
    recording->cut = cursor_uleb(in);
    recording->joined = cursor_uleb(in);
}

static bool read_entries(Reader *reader, Cursor in)
{
    static void (*const readers[])(Cursor *, Recording *) = {
        [ENTRY_START] = read_start,     [ENTRY_EVENT] = read_event,
        [ENTRY_MODULE] = read_module,   [ENTRY_IMAGE] = read_image,
        [ENTRY_SYMBOL] = read_symbol,   [ENTRY_THREAD] = read_thread,
        [ENTRY_PROCESS] = read_process, [ENTRY_FRAMES] = read_frames,
        [ENTRY_STACKS] = read_stacks,   [ENTRY_SAMPLES] = read_samples,
        [ENTRY_TOTALS] = read_totals,   [ENTRY_DEBUG_IMAGE] = read_debug_image,
    };
    while (cursor_left(&in)) {
        uint64_t kind = cursor_uleb(&in);
        Cursor entry = cursor_slice(&in, cursor_uleb(&in));
        if (!entry.failed && kind < COUNT_OF(readers) && readers[kind])
            readers[kind](&entry, reader->recording);
        if (entry.failed)
            return false;
        reader->started |= kind == ENTRY_START;
        reader->ended |= kind == ENTRY_END;
    }
    return true;
}

static bool read_chunk(Reader *reader, Cursor *file)
{
    uint64_t check = cursor_uint(file, 4);
    size_t start = file->at;
    uint64_t stored_size = cursor_uint(file, 4);
    uint64_t size = cursor_uint(file, 4);
    Cursor stored = cursor_slice(file, stored_size);
    if (file->failed || check != crc32_z(0, file->data + start, file->at - start))
        return false;
    if (size == stored_size)
        return read_entries(reader, stored);
    if (size > MAX_CHUNK_BYTES || size > stored_size * MAX_CHUNK_RATIO)
        return false;
    VEC_RESERVE(&reader->plain, size);
    return ZSTD_decompressDCtx(reader->decompressor, reader->plain.items, size, stored.data,
                               stored.size) == size &&
           read_entries(reader, cursor_over(reader->plain.items, size, 0));
}

static Error *read_chunks(const char *path, Cursor file, Reader *reader)
{
    bool intact = true;
    size_t at = 0;
    while (intact && cursor_left(&file)) {
        at = file.at;
        intact = read_chunk(reader, &file);
    }
    Recording *recording = reader->recording;
    if (!reader->started || !recording->events.count)
        return error_new("%s: is truncated or damaged; record again", path);
    if (!intact)
        recording_warn(recording,
                       "%s: is truncated or damaged at byte %zu; using the %zu samples before that",
                       path, at, recording->samples.count);
    else if (!reader->ended)
        recording_warn(recording, "%s: the recording was not finished; using its %zu samples", path,
                       recording->samples.count);
    return NULL;
}

Error *recording_file_read(const char *path, Cursor bytes, Recording *recording)
{
    cursor_take(&bytes, strlen(RECORDING_MAGIC));
    uint32_t version = (uint32_t)cursor_uint(&bytes, 4);
    recording->is_wall = version == WALL_RECORDING_VERSION;
    if (!bytes.failed && version != RECORDING_VERSION && !recording->is_wall)
        return error_new(
            "%s: is a recording of version %u, and this hone reads up to version %d; use a "
            "newer hone",
            path, version, WALL_RECORDING_VERSION);
    Reader reader = {.recording = recording, .decompressor = ZSTD_createDCtx()};
    Error *error = read_chunks(path, bytes, &reader);
    ZSTD_freeDCtx(reader.decompressor);
    VEC_FREE(&reader.plain);
    return error;
}
