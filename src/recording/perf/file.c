// A perf.data is a stream of the kernel's records, mixed with some of perf's own. The file layout
// has its events in a table before the stream and its features after; a pipe sends both as records.
// Records come in runs from each CPU, so they are indexed here and then sorted by time.
#include "recording/perf/file.h"

#include "base/sort.h"
#include "recording/perf/record.h"

#include <zstd.h>

enum {
    PIPE_HEADER_BYTES = 16,
    SECTION_BYTES = 16,
    FEATURE_WORDS = 4,
    // Copies of stacks compress by hundreds to one.
    MAX_RATIO = 2000,
    LEAST_LIMIT = 32 << 20,
};

// perf's own records.
enum {
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_PADDED = 83,
    RECORD_TYPE_LIMIT = 1024,
};

#define CUT_SHORT "is cut short"
#define DAMAGED "is damaged"

typedef struct {
    PerfFile *file;
    uint64_t time;  // of the last record that had one
    ZSTD_DCtx *unpacker;
    size_t unpacked_done;  // how much has been indexed; a record may span two compressed ones
} Indexing;

static void index_record(Indexing *run, uint32_t type, Cursor record, bool was_packed)
{
    PerfFile *file = run->file;
    if (!perf_record_matters(type))
        return;
    if (!file->events.count) {
        file->damage = DAMAGED;
        return;
    }
    // All events put the ID in the same place. What perf made up itself has the ID 0.
    uint64_t id = perf_record_id(&file->events.items[0].attr, record);
    const uint64_t *known = map_find(&file->events_by_id, id);
    uint16_t event = known ? (uint16_t)*known : 0;
    perf_record_time(&file->events.items[event].attr, record, &run->time);
    file->events.items[event].samples += type == PERF_RECORD_SAMPLE;
    VEC_PUSH(&file->records, {run->time, record.base, event, was_packed});
}

// False if there is no whole one left.
static bool next_record(PerfFile *file, Cursor *in, uint32_t *type, Cursor *record)
{
    Cursor header = *in;
    *type = (uint32_t)cursor_uint(&header, 4);
    cursor_take(&header, 2);
    uint64_t size = cursor_uint(&header, 2);
    if (file->damage || header.failed)
        return false;
    if (size < sizeof(struct perf_event_header) || *type == 0 || *type >= RECORD_TYPE_LIMIT)
        file->damage = DAMAGED;
    if (file->damage || size > cursor_left(in))
        return false;
    *record = cursor_slice(in, size);
    return true;
}

// All the compressed records together are one stream.
static void unpack(Indexing *run, Cursor packed)
{
    PerfFile *file = run->file;
    Buffer *plain = &file->unpacked;
    if (!run->unpacker)
        run->unpacker = ZSTD_createDCtx();
    size_t size = cursor_left(&packed);
    ZSTD_inBuffer in = {cursor_take(&packed, size), size, 0};
    const char *damage = NULL;
    for (bool is_full = false; !damage && (in.pos < in.size || is_full);) {
        VEC_RESERVE(plain, plain->count + ZSTD_DStreamOutSize());
        ZSTD_outBuffer out = {plain->items + plain->count, ZSTD_DStreamOutSize(), 0};
        if (ZSTD_isError(ZSTD_decompressStream(run->unpacker, &out, &in)))
            damage = DAMAGED;
        plain->count += out.pos;
        is_full = out.pos == out.size;
        if (plain->count > LEAST_LIMIT && plain->count / MAX_RATIO > file->bytes.size)
            damage = "expands beyond the limit of 2000 times its size";
    }
    Cursor records = cursor_over(plain->items, plain->count, 0);
    cursor_seek(&records, run->unpacked_done);
    uint32_t type = 0;
    for (Cursor record; next_record(file, &records, &type, &record);)
        index_record(run, type, record, true);
    run->unpacked_done = records.at;
    if (damage)
        file->damage = damage;
}

static void add_piped_event(PerfFile *file, Cursor body)
{
    Cursor start = body;
    cursor_take(&start, 4);
    Cursor attr = cursor_slice(&body, cursor_uint(&start, 4));
    if (!perf_file_add_event(file, attr, body))
        file->damage = DAMAGED;
}

// Some are followed by data that their size leaves out, and which is skipped in `in`.
static void take_record(Indexing *run, uint32_t type, Cursor record, Cursor *in)
{
    Cursor body = record;
    cursor_take(&body, sizeof(struct perf_event_header));
    if (type == RECORD_ATTR) {
        add_piped_event(run->file, body);
    } else if (type == RECORD_TRACING_DATA) {
        cursor_take(in, align_up(cursor_uint(&body, 4), 8));
    } else if (type == RECORD_AUXTRACE) {
        cursor_take(in, cursor_uint(&body, 8));
    } else if (type == RECORD_BUILD_ID) {
        perf_file_add_build_id(run->file, record);
    } else if (type == RECORD_EVENT_UPDATE) {
        perf_file_update_event(run->file, body);
    } else if (type == RECORD_FEATURE) {
        uint64_t feature = cursor_uint(&body, 8);
        perf_file_add_feature(run->file, feature, body);
    } else if (type == RECORD_COMPRESSED) {
        unpack(run, body);
    } else if (type == RECORD_COMPRESSED_PADDED) {
        unpack(run, cursor_slice(&body, cursor_uint(&body, 8)));
    } else {
        index_record(run, type, record, false);
    }
}

static void index_records(PerfFile *file, Cursor in)
{
    Indexing run = {.file = file};
    uint32_t type = 0;
    for (Cursor record; next_record(file, &in, &type, &record);)
        take_record(&run, type, record, &in);
    if (!file->damage &&
        (in.failed || cursor_left(&in) || run.unpacked_done < file->unpacked.count))
        file->damage = CUT_SHORT;
    ZSTD_freeDCtx(run.unpacker);
    VEC_SORT_BY_KEY(&file->records);
}

// Reads an offset and a size, and gives that part of the file.
static Cursor read_section(const PerfFile *file, Cursor *in)
{
    Cursor whole = file->bytes;
    cursor_seek(&whole, cursor_uint(in, 8));
    Cursor section = cursor_slice(&whole, cursor_uint(in, 8));
    section.failed |= in->failed;
    return section;
}

static bool read_events(PerfFile *file, Cursor *header)
{
    uint64_t entry_size = cursor_uint(header, 8);
    Cursor table = read_section(file, header);
    // Sections that overlap could otherwise make the work quadratic.
    size_t room = file->bytes.size;
    while (cursor_left(&table)) {
        Cursor attr = cursor_slice(&table, entry_size - SECTION_BYTES);
        Cursor ids = read_section(file, &table);
        if (ids.size > room || !perf_file_add_event(file, attr, ids))
            return false;
        room -= ids.size;
    }
    return file->events.count > 0;
}

// There is a section for each bit that is set. False if one is missing.
static bool read_features(PerfFile *file, Cursor *header, Cursor *sections)
{
    bool is_whole = true;
    for (uint64_t word = 0; word < FEATURE_WORDS; word++) {
        for (uint64_t bits = cursor_uint(header, 8); bits; bits &= bits - 1) {
            Cursor section = read_section(file, sections);
            is_whole &= !section.failed;
            perf_file_add_feature(file, 64 * word + (uint64_t)__builtin_ctzll(bits), section);
        }
    }
    return is_whole;
}

static bool read_file_layout(PerfFile *file, Cursor *header)
{
    if (!read_events(file, header))
        return false;
    Cursor rest = file->bytes;
    cursor_seek(&rest, cursor_uint(header, 8));
    uint64_t size = cursor_uint(header, 8);
    cursor_take(header, SECTION_BYTES);  // of event types, no longer used
    // perf fills in the size when it ends, so one that was killed leaves 0.
    bool is_finished = size > 0 && size <= cursor_left(&rest);
    index_records(file, cursor_slice(&rest, is_finished ? size : cursor_left(&rest)));
    if (!(is_finished && read_features(file, header, &rest)) && !file->damage)
        file->damage = CUT_SHORT;
    return true;
}

Error *perf_file_parse(const char *path, Cursor bytes, PerfFile *file)
{
    *file = (PerfFile){.bytes = cursor_over(bytes.data, bytes.size, 0)};
    Cursor in = file->bytes;
    const uint8_t *magic = cursor_take(&in, 8);
    if (magic && memcmp(magic, "PERFILE2", 8) != 0)
        return error_new("%s: is a perf.data from a big-endian machine or from before Linux 3.4; "
                         "fold the output of 'perf script' instead",
                         path);
    if (cursor_uint(&in, 8) == PIPE_HEADER_BYTES)
        index_records(file, in);
    else if (!read_file_layout(file, &in))
        return error_new("%s: the header of this perf.data is cut short or damaged", path);
    return NULL;
}

Cursor perf_file_record(const PerfFile *file, const PerfRecord *record)
{
    Cursor in = record->was_packed ? cursor_over(file->unpacked.items, file->unpacked.count, 0)
                                   : file->bytes;
    cursor_seek(&in, record->offset + 6);
    uint64_t size = cursor_uint(&in, 2);
    cursor_seek(&in, record->offset);
    return cursor_slice(&in, size);
}

void perf_file_deinit(PerfFile *file)
{
    VEC_FREE(&file->unpacked);
    VEC_EACH (event, &file->events)
        free(event->name);
    VEC_FREE(&file->events);
    map_deinit(&file->events_by_id);
    VEC_FREE(&file->records);
    VEC_EACH (id, &file->build_ids)
        VEC_FREE(id);
    VEC_FREE(&file->build_ids);
    map_deinit(&file->build_ids_by_path);
    string_vec_free(&file->command);
    free(file->host);
    free(file->release);
    free(file->machine);
}
