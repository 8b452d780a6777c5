#include "recording/event.h"

// These are newer than some systems' headers.
enum {
    FORMAT_LOST = 1 << 4,
    BRANCH_COUNTERS = 1 << 19,
};

static void read_ids(Cursor *in, Event *event)
{
    event->pid = (uint32_t)cursor_uint(in, 4);
    event->tid = (uint32_t)cursor_uint(in, 4);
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
    cursor_take(in, field_bytes(format &
                                (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
    read_items(in, count, 8 + field_bytes(format & (PERF_FORMAT_ID | FORMAT_LOST)));
}

static Cursor read_branches(const struct perf_event_attr *attr, Cursor *in)
{
    uint64_t count = cursor_uint(in, 8);
    read_if(in, attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX);
    Cursor branches = read_items(in, count, sizeof(struct perf_branch_entry));
    read_items(in, attr->branch_sample_type & BRANCH_COUNTERS ? count : 0, 8);
    return branches;
}

static void read_registers(uint64_t mask, Cursor *in, Event *event)
{
    uint64_t abi = cursor_uint(in, 8);
    uint64_t wanted = arch_sampled_registers();
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        arch_read_sampled_registers(mask, in, &event->registers);
    event->has_registers = abi == PERF_SAMPLE_REGS_ABI_64 && (mask & wanted) == wanted;
}

// Room for the copy comes first, then how much of it is filled.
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
    read_if(in, type & PERF_SAMPLE_IDENTIFIER);
    event->address = read_if(in, type & PERF_SAMPLE_IP);
    if (type & PERF_SAMPLE_TID)
        read_ids(in, event);
    event->time = read_if(in, type & PERF_SAMPLE_TIME);
    cursor_take(in,
                field_bytes(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)));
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

static void read_mapping(uint32_t type, uint16_t flags, Cursor *in, Event *event)
{
    read_ids(in, event);
    event->address = cursor_uint(in, 8);
    event->size = cursor_uint(in, 8);
    event->offset = cursor_uint(in, 8);
    if (type == PERF_RECORD_MMAP2) {
        Cursor identity = cursor_slice(in, 24);
        if (flags & PERF_RECORD_MISC_MMAP_BUILD_ID)
            event->build_id = cursor_slice(&identity, cursor_uint(&identity, 4) & 0xff);
        cursor_take(in, 8);  // protection and flags
    }
    event->name = cursor_string(in);
}

static EventKind read_body(uint32_t type, uint16_t flags, Cursor *in, Event *event)
{
    switch (type) {
    case PERF_RECORD_MMAP:  // from before Linux 3.16; perf still writes the kernel's so
    case PERF_RECORD_MMAP2:
        read_mapping(type, flags, in, event);
        return EVENT_MAP;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        event->pid = (uint32_t)cursor_uint(in, 4);
        event->parent = (uint32_t)cursor_uint(in, 4);
        event->tid = (uint32_t)cursor_uint(in, 4);
        event->parent_tid = (uint32_t)cursor_uint(in, 4);
        return type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT;
    case PERF_RECORD_COMM:
        read_ids(in, event);
        event->name = cursor_string(in);
        return flags & PERF_RECORD_MISC_COMM_EXEC ? EVENT_EXEC : EVENT_RENAME;
    case PERF_RECORD_LOST:
        cursor_take(in, 8);
        event->size = cursor_uint(in, 8);
        return EVENT_LOST;
    case PERF_RECORD_LOST_SAMPLES:
        event->size = cursor_uint(in, 8);
        return EVENT_LOST;
    case PERF_RECORD_SWITCH:
        read_ids(in, event);
        return !(flags & PERF_RECORD_MISC_SWITCH_OUT)        ? EVENT_SWITCH_IN
               : flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? EVENT_PREEMPTED
                                                             : EVENT_BLOCKED;
    case PERF_RECORD_THROTTLE:
        return EVENT_THROTTLE;
    default:
        return EVENT_OTHER;
    }
}

void event_decode(const struct perf_event_attr *attr, Cursor record, Event *event)
{
    *event = (Event){.kind = EVENT_SAMPLE};
    uint32_t type = (uint32_t)cursor_uint(&record, 4);
    uint16_t flags = (uint16_t)cursor_uint(&record, 2);
    cursor_take(&record, 2);
    if (type == PERF_RECORD_SAMPLE) {
        read_sample(attr, &record, event);
    } else {
        event->kind = read_body(type, flags, &record, event);
        cursor_seek(&record, record.size - 8);
        event->time = cursor_uint(&record, 8);
    }
    if (record.failed)
        event->kind = EVENT_OTHER;
}
