#include "recording/perf/record.h"

// Each field of one word, in the order of a sample, and of the end of any other record.
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (PERF_SAMPLE_ID | AFTER_ID)

bool perf_record_matters(uint32_t type)
{
    return type == PERF_RECORD_SAMPLE || type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 ||
           type == PERF_RECORD_COMM || type == PERF_RECORD_FORK || type == PERF_RECORD_LOST ||
           type == PERF_RECORD_LOST_SAMPLES;
}

static bool read_field(const struct perf_event_attr *attr, Cursor record, uint64_t field,
                       uint64_t before, uint64_t after, uint64_t *value)
{
    bool is_sample = cursor_uint(&record, 4) == PERF_RECORD_SAMPLE;
    if (!(attr->sample_type & field) || (!is_sample && !attr->sample_id_all))
        return false;
    cursor_seek(&record,
                is_sample
                    ? sizeof(struct perf_event_header) + field_bytes(attr->sample_type & before)
                    : record.size - field_bytes(attr->sample_type & (field | after)));
    *value = cursor_uint(&record, 8);
    return !record.failed;
}

uint64_t perf_record_id(const struct perf_event_attr *attr, Cursor record)
{
    uint64_t id = 0;
    if (!read_field(attr, record, PERF_SAMPLE_IDENTIFIER, 0, 0, &id))
        read_field(attr, record, PERF_SAMPLE_ID, BEFORE_ID, AFTER_ID, &id);
    return id;
}

void perf_record_time(const struct perf_event_attr *attr, Cursor record, uint64_t *time)
{
    uint64_t value = 0;
    if (read_field(attr, record, PERF_SAMPLE_TIME, BEFORE_TIME, AFTER_TIME, &value) &&
        value != UINT64_MAX)
        *time = value;
}

bool perf_record_decode(const struct perf_event_attr *attr, Cursor record, PerfDecoded *decoded)
{
    Cursor in = record;
    *decoded = (PerfDecoded){.type = (uint32_t)cursor_uint(&in, 4)};
    uint64_t flags = cursor_uint(&in, 2);
    decoded->mode = flags & PERF_RECORD_MISC_CPUMODE_MASK;
    Event *event = &decoded->event;
    event_decode(attr, record, event);
    if (in.failed || event->kind == EVENT_OTHER)
        return false;
    if (event->kind == EVENT_MAP) {
        event->size = MIN(event->size, UINT64_MAX - event->address);
        if (flags & PERF_RECORD_MISC_MMAP_DATA || !event->size)
            event->kind = EVENT_OTHER;
    }
    return true;
}
