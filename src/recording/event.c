#include "recording/event.h"

static void read_ids(Cursor *in, Event *event)
{
    event->pid = (uint32_t)cursor_uint(in, 4);
    event->tid = (uint32_t)cursor_uint(in, 4);
}

static Cursor read_array(Cursor *in, size_t item_size)
{
    return cursor_slice(in, (uint32_t)cursor_uint(in, 8) * item_size);
}

static void read_user_state(Cursor *in, Event *event)
{
    uint64_t abi = cursor_uint(in, 8);
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        arch_read_sampled_registers(in, &event->registers);
    event->has_registers = abi == PERF_SAMPLE_REGS_ABI_64;
    // Room for the copy comes first, then how much of it is filled.
    Cursor room = read_array(in, 1);
    uint64_t filled = room.size ? cursor_uint(in, 8) : 0;
    event->stack =
        cursor_over(room.data, MIN(filled, room.size), event->registers.columns[DWARF_STACK]);
}

static void read_sample(const struct perf_event_attr *attr, Cursor *in, Event *event)
{
    event->address = cursor_uint(in, 8);
    read_ids(in, event);
    event->time = cursor_uint(in, 8);
    event->size = attr->sample_type & PERF_SAMPLE_PERIOD ? cursor_uint(in, 8) : attr->sample_period;
    if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
        event->kernel_frames = read_array(in, sizeof(uint64_t));
    if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
        event->branches = read_array(in, sizeof(struct perf_branch_entry));
    if (attr->sample_type & PERF_SAMPLE_STACK_USER)
        read_user_state(in, event);
}

static void read_mapping(uint16_t flags, Cursor *in, Event *event)
{
    read_ids(in, event);
    event->address = cursor_uint(in, 8);
    event->size = cursor_uint(in, 8);
    event->offset = cursor_uint(in, 8);
    Cursor identity = cursor_slice(in, 24);
    if (flags & PERF_RECORD_MISC_MMAP_BUILD_ID)
        event->build_id = cursor_slice(&identity, cursor_uint(&identity, 4) & 0xff);
    cursor_take(in, 8);  // protection and flags
    event->name = cursor_string(in);
}

static EventKind read_body(uint32_t type, uint16_t flags, Cursor *in, Event *event)
{
    switch (type) {
    case PERF_RECORD_MMAP2:
        read_mapping(flags, in, event);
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
