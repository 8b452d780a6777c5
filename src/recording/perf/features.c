#include "base/hash.h"
#include "recording/perf/file.h"
#include "recording/recording.h"

enum {
    FEATURE_BUILD_ID = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_MACHINE = 6,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES = 12,
    UPDATE_NAME = 2,
    BUILD_ID_BYTES = 20,
    BUILD_ID_HAS_SIZE = 1 << 15,
};

bool perf_file_add_event(PerfFile *file, Cursor attr, Cursor ids)
{
    if (attr.size < PERF_ATTR_SIZE_VER0 || ids.failed || file->events.count == MAX_EVENTS)
        return false;
    PerfEvent event = {0};
    size_t size = MIN(attr.size, sizeof event.attr);
    memcpy(&event.attr, cursor_take(&attr, size), size);
    while (cursor_left(&ids) >= 8)
        *map_at(&file->events_by_id, cursor_uint(&ids, 8)) = file->events.count;
    VEC_PUSH(&file->events, event);
    return true;
}

static void replace(char **text, const char *with)
{
    if (!*with)
        return;
    free(*text);
    *text = xstrdup(with);
}

static const char *read_string(Cursor *in)
{
    Cursor padded = cursor_slice(in, cursor_uint(in, 4));
    return cursor_string(&padded);
}

static void read_event_names(PerfFile *file, Cursor *in)
{
    uint64_t count = cursor_uint(in, 4);
    uint64_t attr_size = cursor_uint(in, 4);
    for (size_t i = 0; i < MIN(count, file->events.count) && !in->failed; i++) {
        cursor_take(in, attr_size);
        uint64_t ids = cursor_uint(in, 4);
        replace(&file->events.items[i].name, read_string(in));
        cursor_take(in, 8 * ids);
    }
}

static void read_build_ids(PerfFile *file, Cursor *in)
{
    while (cursor_left(in)) {
        Cursor header = *in;
        cursor_take(&header, 6);
        uint64_t size = cursor_uint(&header, 2);
        if (size < sizeof(struct perf_event_header))
            return;
        perf_file_add_build_id(file, cursor_slice(in, size));
    }
}

void perf_file_add_feature(PerfFile *file, uint64_t feature, Cursor in)
{
    if (feature == FEATURE_BUILD_ID)
        read_build_ids(file, &in);
    else if (feature == FEATURE_HOST)
        replace(&file->host, read_string(&in));
    else if (feature == FEATURE_RELEASE)
        replace(&file->release, read_string(&in));
    else if (feature == FEATURE_MACHINE)
        replace(&file->machine, read_string(&in));
    else if (feature == FEATURE_EVENT_NAMES)
        read_event_names(file, &in);
    else if (feature == FEATURE_COMMAND)
        for (uint64_t left = cursor_uint(&in, 4); left > 0 && cursor_left(&in); left--)
            VEC_PUSH(&file->command, xstrdup(read_string(&in)));
}

void perf_file_update_event(PerfFile *file, Cursor body)
{
    uint64_t what = cursor_uint(&body, 8);
    const uint64_t *index = map_find(&file->events_by_id, cursor_uint(&body, 8));
    if (what == UPDATE_NAME && index)
        replace(&file->events.items[*index].name, cursor_string(&body));
}

// Before Linux 5.11 a shorter ID was padded with zeros.
static size_t unpadded_size(const uint8_t *id)
{
    size_t size = BUILD_ID_BYTES;
    while (size > 0 && memcmp(id + size - 4, "\0\0\0", 4) == 0)
        size -= 4;
    return size;
}

void perf_file_add_build_id(PerfFile *file, Cursor record)
{
    cursor_take(&record, 4);
    uint64_t flags = cursor_uint(&record, 2);
    cursor_take(&record, 6);  // the size and the process
    const uint8_t *id = cursor_take(&record, BUILD_ID_BYTES);
    size_t size = cursor_uint(&record, 4) & 0xff;
    const char *path = cursor_string(&record);
    if (record.failed || (flags & PERF_RECORD_MISC_CPUMODE_MASK) >= PERF_RECORD_MISC_GUEST_KERNEL)
        return;
    Buffer copy = {0};
    buffer_bytes(&copy, id,
                 flags & BUILD_ID_HAS_SIZE ? MIN(size, BUILD_ID_BYTES) : unpadded_size(id));
    *map_at(&file->build_ids_by_path, key_of_text(path)) = file->build_ids.count;
    VEC_PUSH(&file->build_ids, copy);
}

Cursor perf_file_build_id(const PerfFile *file, const char *path)
{
    const uint64_t *index = map_find(&file->build_ids_by_path, key_of_text(path));
    const Buffer *id = index ? &file->build_ids.items[*index] : NULL;
    return id ? cursor_over(id->items, id->count, 0) : (Cursor){0};
}
