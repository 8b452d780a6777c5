#include "stat/counters.h"

#include "base/map.h"
#include "os/proc.h"
#include "os/sysfs.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

// A thread or a CPU.
typedef struct {
    Counters *counters;
    pid_t thread;
    int cpu;
    Map leaders;  // of the current group: from `lane_of` to a descriptor plus one
} Place;

int open_perf_event(const struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
    return (int)syscall(SYS_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);
}

// The kernel groups only the events of one PMU, so a group is opened once for each.
static uint64_t lane_of(const EventCode *code)
{
    if (code->whole_cpus)
        return (uint64_t)1 << 32 | code->attr.type;
    return code->cpus.count ? code->cpus.items[0] + 1 : 0;
}

// Without kernel mode these would open, and then count nothing.
static bool happens_in_kernel(const NamedEvent *event, const struct perf_event_attr *attr)
{
    if (attr->type == PERF_TYPE_TRACEPOINT)
        return !starts_with(event->name, "syscalls:");
    return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                attr->config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

// The clocks count in every mode, whatever they are asked.
static bool is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE &&
           (attr->config == PERF_COUNT_SW_TASK_CLOCK || attr->config == PERF_COUNT_SW_CPU_CLOCK);
}

static bool is_denial(int cause)
{
    return cause == EACCES || cause == EPERM || cause == ENOSYS;
}

// Tries user mode alone if all modes are not permitted.
static int open_in_some_mode(const NamedEvent *event, struct perf_event_attr *attr,
                             const Place *place, int leader)
{
    int fd = open_perf_event(attr, place->thread, place->cpu, leader);
    if (fd >= 0 || !is_denial(errno) || event->modes_given || happens_in_kernel(event, attr))
        return fd;
    attr->exclude_kernel = attr->exclude_hv = 1;
    fd = open_perf_event(attr, place->thread, place->cpu, leader);
    // Some PMUs cannot tell modes apart.
    if (fd < 0 && errno == EINVAL && leader < 0 && attr->type >= PERF_TYPE_MAX)
        errno = EACCES;
    return fd;
}

static char *explain(int cause, const NamedEvent *event, bool in_group)
{
    if (is_denial(cause))
        return xstrdup("not permitted; see 'hone doctor'");
    if (cause == EMFILE || cause == ENFILE)
        return xstrdup("too many open files; raise 'ulimit -n', or count fewer events");
    if (cause == EINVAL && in_group)
        return xstrdup("does not fit in its group");
    if (cause != ENOENT && cause != ENODEV && cause != EOPNOTSUPP && cause != EINVAL)
        return xstrdup(strerror(cause));
    if (event->codes.count > 1 && !event->codes.items[0].whole_cpus)
        return xstrdup("not on every kind of core; try naming one, as in cpu_core/EVENT/");
    return xstrdup("this machine has no such counter");
}

static bool open_code(Place *place, uint32_t index, const EventCode *code, Counter *counter)
{
    Counts *counts = place->counters->counts;
    const NamedEvent *event = &counts->events.items[index];
    EventState *state = &counts->states.items[index];
    uint64_t *leader = map_at(&place->leaders, lane_of(code));
    struct perf_event_attr attr = code->attr;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr.inherit = place->thread > 0;
    attr.disabled = !*leader;
    attr.enable_on_exec = !*leader && counts->target.scope == SCOPE_COMMAND;
    attr.pinned = attr.pinned && !*leader;
    attr.precise_ip = 0;
    counter->fd = open_in_some_mode(event, &attr, place, (int)*leader - 1);
    int cause = errno;
    // A thread may have ended since it was listed.
    if (counter->fd < 0 && cause != ESRCH) {
        state->is_denied = is_denial(cause);
        counts_mark_unavailable(counts, index, explain(cause, event, *leader));
    }
    if (counter->fd < 0)
        return false;
    state->user_only |= attr.exclude_kernel && !code->attr.exclude_kernel && !is_clock(&attr);
    counter->leads = !*leader;
    if (!*leader)
        *leader = (uint64_t)counter->fd + 1;
    return true;
}

static bool covers_all_cores(const Counters *counters, const NamedEvent *event)
{
    size_t cpus = 0;
    VEC_EACH (code, &event->codes)
        cpus += code->cpus.count ? code->cpus.count : counters->online_cpus;
    return cpus >= counters->online_cpus;
}

static void open_event(Place *place, uint32_t index)
{
    Counts *counts = place->counters->counts;
    const NamedEvent *event = &counts->events.items[index];
    bool follows_thread = place->cpu < 0;
    Counter counter = {.event = index};
    VEC_EACH (code, &event->codes) {
        if (follows_thread && code->whole_cpus)
            counts_mark_unavailable(counts, index, xstrdup("counts whole CPUs only; add -a"));
        if (counts->states.items[index].unavailable)
            return;
        if (!follows_thread && !event_code_has_cpu(code, (uint32_t)place->cpu))
            continue;
        counter.is_partial = follows_thread && !covers_all_cores(place->counters, event);
        if (!open_code(place, index, code, &counter))
            continue;
        VEC_PUSH(&place->counters->all, counter);
        counter.joins_meter = follows_thread;
    }
}

static void open_place(Counters *counters, pid_t thread, int cpu)
{
    const NamedEvents *events = &counters->counts->events;
    Place place = {counters, thread, .cpu = cpu};
    for (uint32_t i = 0; i < events->count; i++) {
        if (i > 0 && events->items[i].group != events->items[i - 1].group) {
            map_deinit(&place.leaders);
            place.leaders = (Map){0};
        }
        open_event(&place, i);
    }
    map_deinit(&place.leaders);
}

static void open_threads(Counters *counters, uint32_t pid)
{
    U32Vec tids = {0};
    proc_list_threads(pid, &tids);
    VEC_EACH (tid, &tids)
        open_place(counters, (pid_t)*tid, -1);
    VEC_FREE(&tids);
}

static void explain_unopened(const Counters *counters)
{
    Counts *counts = counters->counts;
    bool *opened = xcalloc(counts->events.count + 1, sizeof *opened);
    VEC_EACH (counter, &counters->all)
        opened[counter->event] = true;
    for (size_t i = 0; i < counts->events.count; i++)
        if (!opened[i])
            counts_mark_unavailable(counts, i,
                                    xstrdup(counts->target.scope == SCOPE_CPUS
                                                ? "none of these CPUs counts it"
                                                : "the process has ended"));
    free(opened);
}

void counters_open(Counters *counters, Counts *counts, pid_t child)
{
    U32Vec online = {0};
    list_online_cpus(&online);
    *counters = (Counters){.counts = counts, .online_cpus = online.count};
    VEC_FREE(&online);
    if (!counts->states.count)
        VEC_ZEROED(&counts->states, counts->events.count);
    for (size_t i = 0; i < counts->events.count; i++)
        if (counts->events.items[i].unavailable)
            counts_mark_unavailable(counts, i, xstrdup(counts->events.items[i].unavailable));
    if (counts->target.scope == SCOPE_COMMAND)
        open_place(counters, child, -1);
    if (counts->target.scope == SCOPE_PROCESS)
        open_threads(counters, counts->target.pid);
    VEC_EACH (cpu, &counts->target.cpus)
        open_place(counters, -1, (int)*cpu);
    explain_unopened(counters);
}

bool event_can_be_counted(const NamedEvent *event)
{
    VEC_EACH (code, &event->codes) {
        Place place = {.thread = 0, .cpu = -1};
        if (code->whole_cpus)
            place = (Place){.thread = -1, .cpu = code->cpus.count ? (int)code->cpus.items[0] : 0};
        struct perf_event_attr attr = code->attr;
        attr.disabled = 1;
        int fd = open_in_some_mode(event, &attr, &place, -1);
        if (fd < 0)
            return false;
        close(fd);
    }
    return event->codes.count > 0;
}
