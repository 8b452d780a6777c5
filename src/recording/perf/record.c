#include "recording/perf/record.h"

#include "base/buffer.h"

// Each field of one word, in the order of a sample, and of the end of any other record.
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (PERF_SAMPLE_ID | AFTER_ID)

// These are newer than some systems' headers.
enum {
    FORMAT_LOST = 1 << 4,
    BRANCH_COUNTERS = 1 << 19,
};

bool perf_record_matters(uint32_t type)
{
    return type == PERF_RECORD_SAMPLE || type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 ||
           type == PERF_RECORD_COMM || type == PERF_RECORD_FORK || type == PERF_RECORD_LOST ||
           type == PERF_RECORD_LOST_SAMPLES;
}

static size_t bytes_of(uint64_t fields)
{
    return 8 * (size_t)__builtin_popcountll(fields);
}

static bool read_field(const struct perf_event_attr *attr, Cursor record, uint64_t field,
                       uint64_t before, uint64_t after, uint64_t *value)
{
    bool is_sample = cursor_uint(&record, 4) == PERF_RECORD_SAMPLE;
    if (!(attr->sample_type & field) || (!is_sample && !attr->sample_id_all))
        return false;
    cursor_seek(&record,
                is_sample ? sizeof(struct perf_event_header) + bytes_of(attr->sample_type & before)
                          : record.size - bytes_of(attr->sample_type & (field | after)));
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

static uint64_t read_if(Cursor *in, uint64_t is_there)
{
    return is_there ? cursor_uint(in, 8) : 0;
}

static Cursor read_items(Cursor *in, uint64_t count, size_t item_size)
{
    return cursor_slice(in, MIN(count, UINT32_MAX) * item_size);
}

static void skip_counter_values(Cursor *in, uint64_t format)
{
    uint64_t count = format & PERF_FORMAT_GROUP ? cursor_uint(in, 8) : 1;
    cursor_take(
        in, bytes_of(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
    read_items(in, count, 8 + bytes_of(format & (PERF_FORMAT_ID | FORMAT_LOST)));
}

static Cursor read_branches(const struct perf_event_attr *attr, Cursor *in)
{
    uint64_t count = cursor_uint(in, 8);
    read_if(in, attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX);
    Cursor branches = read_items(in, count, sizeof(struct perf_branch_entry));
    read_items(in, attr->branch_sample_type & BRANCH_COUNTERS ? count : 0, 8);
    return branches;
}

// perf asks for more registers than unwinding needs.
static void read_registers(uint64_t mask, Cursor *in, Event *event)
{
    uint64_t abi = cursor_uint(in, 8);
    uint64_t wanted = arch_sampled_registers();
    uint8_t kept[64 * 8];
    size_t size = 0;
    for (unsigned bit = 0; abi != PERF_SAMPLE_REGS_ABI_NONE && bit < 64; bit++) {
        store_uint(kept + size, read_if(in, mask >> bit & 1), 8);
        size += 8 * (wanted >> bit & 1);
    }
    Cursor registers = cursor_over(kept, size, 0);
    arch_read_sampled_registers(&registers, &event->registers);
    event->has_registers = abi == PERF_SAMPLE_REGS_ABI_64 && (mask & wanted) == wanted;
}

static void read_stack(Cursor *in, Event *event)
{
    Cursor room = cursor_slice(in, cursor_uint(in, 8));
    uint64_t filled = read_if(in, room.size);
    event->stack =
        cursor_over(room.data, MIN(filled, room.size), event->registers.columns[DWARF_STACK]);
}

static void read_sample(const struct perf_event_attr *attr, Cursor *in, Event *event)
{
    uint64_t type = attr->sample_type;
    event->kind = EVENT_SAMPLE;
    read_if(in, type & PERF_SAMPLE_IDENTIFIER);
    event->address = read_if(in, type & PERF_SAMPLE_IP);
    uint64_t ids = read_if(in, type & PERF_SAMPLE_TID);
    event->pid = (uint32_t)ids;
    event->tid = (uint32_t)(ids >> 32);
    cursor_take(in, bytes_of(type & (PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                                     PERF_SAMPLE_STREAM_ID)));
    event->cpu = (uint32_t)read_if(in, type & PERF_SAMPLE_CPU);
    event->size = attr->freq ? 1 : attr->sample_period;
    if (type & PERF_SAMPLE_PERIOD)
        event->size = cursor_uint(in, 8);
    if (type & PERF_SAMPLE_READ)
        skip_counter_values(in, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        event->kernel_frames = read_items(in, cursor_uint(in, 8), 8);
    if (type & PERF_SAMPLE_RAW)
        cursor_take(in, cursor_uint(in, 4));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        event->branches = read_branches(attr, in);
    if (type & PERF_SAMPLE_REGS_USER)
        read_registers(attr->sample_regs_user, in, event);
    if (type & PERF_SAMPLE_STACK_USER)
        read_stack(in, event);
}

// As perf wrote mappings before Linux 3.16, and still writes the kernel's.
static void read_old_mapping(Cursor *in, Event *event)
{
    event->kind = EVENT_MAP;
    event->pid = (uint32_t)cursor_uint(in, 4);
    event->tid = (uint32_t)cursor_uint(in, 4);
    event->address = cursor_uint(in, 8);
    event->size = cursor_uint(in, 8);
    event->offset = cursor_uint(in, 8);
    event->name = cursor_string(in);
}

bool perf_record_decode(const struct perf_event_attr *attr, Cursor record, PerfDecoded *decoded)
{
    Cursor in = record;
    *decoded = (PerfDecoded){.type = (uint32_t)cursor_uint(&in, 4)};
    uint64_t flags = cursor_uint(&in, 2);
    decoded->mode = flags & PERF_RECORD_MISC_CPUMODE_MASK;
    cursor_take(&in, 2);
    Event *event = &decoded->event;
    if (decoded->type == PERF_RECORD_SAMPLE)
        read_sample(attr, &in, event);
    else if (decoded->type == PERF_RECORD_MMAP)
        read_old_mapping(&in, event);
    else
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
