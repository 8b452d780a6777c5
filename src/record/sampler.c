#include "record/sampler.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct perf_event_attr sampler_attr(struct perf_event_attr event)
{
    event.size = sizeof event;
    event.sample_type = EVENT_SAMPLE_TYPE;
    event.sample_id_all = event.disabled = event.inherit = 1;
    event.mmap = event.mmap2 = event.comm = event.comm_exec = event.task = 1;
    return event;
}

bool sampler_add(Sampler *sampler, const struct perf_event_attr *attr, pid_t tid, uint32_t cpu)
{
    int fd = (int)syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return false;
    sampler->attr = *attr;
    size_t at = 0;
    while (at < sampler->cpus.count && sampler->cpus.items[at].cpu != cpu)
        at++;
    if (at == sampler->cpus.count)
        VEC_PUSH(&sampler->cpus, (CpuEvents){.ring.fd = fd, .cpu = cpu});
    VEC_PUSH(&sampler->cpus.items[at].fds, (uint32_t)fd);
    if (attr->sample_period)
        VEC_PUSH(&sampler->sampling_fds, (uint32_t)fd);
    return true;
}

// The limit is on their sum, so mapping each as large as it can be would starve the last.
static bool map_rings(Sampler *sampler, size_t capacity)
{
    bool mapped = true;
    VEC_EACH (cpu, &sampler->cpus)
        ring_unmap(&cpu->ring);
    VEC_EACH (cpu, &sampler->cpus)
        mapped = mapped && ring_map(&cpu->ring, capacity);
    return mapped;
}

Error *sampler_start(Sampler *sampler, size_t capacity)
{
    size_t least = 2 * MAX((size_t)sampler->attr.sample_stack_user, (size_t)getpagesize());
    while (!map_rings(sampler, capacity)) {
        capacity /= 2;
        if (capacity < least)
            return error_from_errno("cannot map the sample buffers; raise 'ulimit -l'");
    }
    VEC_EACH (cpu, &sampler->cpus) {
        VEC_EACH (fd, &cpu->fds) {
            if (fd != cpu->fds.items && ioctl((int)*fd, PERF_EVENT_IOC_SET_OUTPUT, cpu->ring.fd))
                return error_from_errno("cannot share a sample buffer");
            if (!sampler->attr.enable_on_exec && ioctl((int)*fd, PERF_EVENT_IOC_ENABLE, 0))
                return error_from_errno("cannot start sampling");
        }
    }
    return NULL;
}

void sampler_switch(Sampler *sampler, bool is_on)
{
    VEC_EACH (fd, &sampler->sampling_fds)
        ioctl((int)*fd, is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

// Returns the newest time among the waiting records.
static uint64_t notice_records(Sampler *sampler)
{
    for (uint32_t i = 0; i < sampler->cpus.count; i++) {
        WaitingRecord record = {.ring = i};
        while (ring_next(&sampler->cpus.items[i].ring, &record.position, &record.time))
            VEC_PUSH(&sampler->waiting, record);
    }
    uint64_t newest = 0;
    VEC_EACH (record, &sampler->waiting)
        newest = MAX(newest, record->time);
    return newest;
}

static ORDER(compare_records, WaitingRecord, RISING(time), RISING(position));

// Returns whether it could have waited.
static bool deliver(Sampler *sampler, const WaitingRecord *record)
{
    const CpuEvents *cpu = &sampler->cpus.items[record->ring];
    Event event;
    event_decode(&sampler->attr, ring_record(&cpu->ring, record->position, &sampler->scratch),
                 &event);
    event.cpu = cpu->cpu;
    if (event.kind != EVENT_OTHER)
        sampler->handler(sampler->context, &event);
    return event.kind == EVENT_SAMPLE &&
           (!event.stack.size || event.stack.size < sampler->attr.sample_stack_user);
}

static void release_delivered(Sampler *sampler)
{
    for (uint32_t i = 0; i < sampler->cpus.count; i++) {
        Ring *ring = &sampler->cpus.items[i].ring;
        uint64_t needed = ring->noticed;
        VEC_EACH (record, &sampler->waiting)
            if (record->ring == i)
                needed = MIN(needed, record->position);
        ring_release(ring, needed);
    }
}

bool sampler_poll(Sampler *sampler)
{
    uint64_t settled = notice_records(sampler);
    notice_records(sampler);
    VEC_SORT(&sampler->waiting, compare_records);
    size_t kept = 0;
    bool is_steady = true;
    VEC_EACH (record, &sampler->waiting) {
        if (record->time > settled)
            sampler->waiting.items[kept++] = *record;
        else
            is_steady &= deliver(sampler, record);
    }
    sampler->waiting.count = kept;
    release_delivered(sampler);
    return is_steady;
}

uint64_t sampler_stop(Sampler *sampler)
{
    uint64_t lost = 0;
    VEC_EACH (cpu, &sampler->cpus) {
        VEC_EACH (fd, &cpu->fds) {
            ioctl((int)*fd, PERF_EVENT_IOC_DISABLE, 0);
            uint64_t values[2];
            if (read((int)*fd, values, sizeof values) == sizeof values)
                lost += values[1];
        }
    }
    sampler_poll(sampler);
    return lost;
}

void sampler_close(Sampler *sampler)
{
    VEC_EACH (cpu, &sampler->cpus) {
        ring_unmap(&cpu->ring);
        VEC_EACH (fd, &cpu->fds)
            close((int)*fd);
        VEC_FREE(&cpu->fds);
    }
    VEC_FREE(&sampler->cpus);
    VEC_FREE(&sampler->sampling_fds);
    VEC_FREE(&sampler->waiting);
    VEC_FREE(&sampler->scratch);
}
