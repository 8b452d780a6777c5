#include "record/source.h"

#include "os/family.h"
#include "os/sysfs.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    NANOSECONDS = 1000000000,
    // Samples cost less in large batches. But a file must be opened before it is deleted, and the
    // rest of a deep stack read before it changes.
    STEADY_PAUSE = 100000000,
    BUSY_PAUSE = 25000000,
    SHORTEST_PAUSE = 1000000,
    LEAST_CLOCK_PERIOD = 10000,  // the kernel takes this for any shorter one
    GUESSED_RATE = 10000,        // samples a second, with a period of events
    BURST = 5000000,
    BURST_FACTOR = 16,  // by which the rate is higher in one, and the time in them less
    LEAST_RING_BYTES = 512 << 10,
    MOST_RING_BYTES = 32 << 20,
    ALL_RINGS_BYTES = 512 << 20,
};

// What may have to be given up, in this order.
typedef struct {
    bool is_modern;  // Linux 6.0 has build IDs in mappings, and counts lost records
    bool has_kernel;
} Wishes;

Error *source_init(SampleSupply *source, const RecordOptions *options, const Progress *progress,
                   EventHandler *handler, void *context)
{
    *source = (SampleSupply){
        .options = options,
        .progress = progress,
        .burst_factor = 1,
        .sampler = {.handler = handler, .context = context},
        .timer = {.handler = handler, .context = context, .stack_bytes = options->stack_bytes},
    };
    return event_resolve(options->event, &source->event);
}

static bool is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
}

static uint64_t clock_period(const RecordOptions *options)
{
    return options->period ? MAX(options->period, (uint64_t)LEAST_CLOCK_PERIOD)
                           : NANOSECONDS / options->frequency;
}

// Above this the kernel drops samples, and does not count them as lost.
static uint64_t highest_frequency(void)
{
    char *text = sysfs_line("/proc/sys/kernel/perf_event_max_sample_rate");
    uint64_t most = UINT64_MAX;
    parse_number(text, &most);
    free(text);
    return most;
}

static void set_rate(const RecordOptions *options, struct perf_event_attr *attr)
{
    attr->sample_period = is_clock(attr) ? clock_period(options) : options->period;
    if (attr->type == PERF_TYPE_TRACEPOINT && options->is_default_rate)
        attr->sample_period = 1;
    if (attr->sample_period)
        return;
    attr->freq = 1;
    attr->sample_freq = options->frequency;
    attr->sample_type |= PERF_SAMPLE_PERIOD;
}

static struct perf_event_attr attr_for(const SampleSupply *source, const EventCode *code,
                                       Wishes wishes)
{
    const RecordOptions *options = source->options;
    struct perf_event_attr attr = sampler_attr(code->attr);
    set_rate(options, &attr);
    attr.sample_period /= source->burst_factor;
    attr.enable_on_exec = !options->pid && !options->whole_system;
    attr.inherit = !options->whole_system;
    attr.build_id = wishes.is_modern;
    attr.read_format = wishes.is_modern ? PERF_FORMAT_LOST : 0;
    if (options->wall) {
        attr.context_switch = attr.use_clockid = 1;
        attr.clockid = CLOCK_MONOTONIC;
    }
    if (!wishes.has_kernel)
        attr.exclude_kernel = attr.exclude_hv = 1;
    if (options->stack_bytes) {
        attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attr.sample_type |= attr.exclude_kernel ? 0 : PERF_SAMPLE_CALLCHAIN;
        attr.exclude_callchain_user = 1;
        attr.sample_regs_user = arch_sampled_registers();
        attr.sample_stack_user = (uint32_t)options->stack_bytes;
    }
    if (options->branches) {
        attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
        attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
    }
    return attr;
}

// Between bursts, an event that takes no samples must still tell of new mappings and threads.
static bool add_event(SampleSupply *source, struct perf_event_attr attr, pid_t tid, uint32_t cpu)
{
    if (source->burst_factor > 1) {
        struct perf_event_attr listener = attr;
        listener.config = PERF_COUNT_SW_DUMMY;
        listener.sample_period = 0;
        if (!sampler_add(&source->sampler, &listener, tid, cpu))
            return false;
        attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = attr.build_id = 0;
    }
    return sampler_add(&source->sampler, &attr, tid, cpu);
}

// Returns 0, or an errno value.
static int open_thread(SampleSupply *source, pid_t tid, const U32Vec *cpus, Wishes wishes)
{
    VEC_EACH (code, &source->event.codes) {
        struct perf_event_attr attr = attr_for(source, code, wishes);
        VEC_EACH (cpu, cpus)
            if (event_code_has_cpu(code, *cpu) && !add_event(source, attr, tid, *cpu))
                return errno;
    }
    return 0;
}

// Threads may end meanwhile, and a descendant may belong to another user.
static int open_family(SampleSupply *source, pid_t root, const U32Vec *cpus, Wishes wishes)
{
    Family family = {0};
    family_list(root, &family);
    int cause = 0;
    VEC_EACH (process, &family) {
        U32Vec tids = {0};
        if (process->pid != getpid())
            proc_list_threads((uint32_t)process->pid, &tids);
        for (size_t i = 0; i < tids.count && !cause; i++) {
            cause = open_thread(source, (pid_t)tids.items[i], cpus, wishes);
            if (cause == ESRCH || (cause == EACCES && process->pid != root))
                cause = 0;
        }
        VEC_FREE(&tids);
    }
    VEC_FREE(&family);
    return cause || source->sampler.cpus.count ? cause : ESRCH;
}

static int open_target(SampleSupply *source, pid_t child, Wishes wishes)
{
    const RecordOptions *options = source->options;
    U32Vec cpus = {0};
    list_online_cpus(&cpus);
    int cause = options->pid
                    ? open_family(source, options->pid, &cpus, wishes)
                    : open_thread(source, options->whole_system ? -1 : child, &cpus, wishes);
    VEC_FREE(&cpus);
    if (cause)
        sampler_close(&source->sampler);
    return cause || source->sampler.cpus.count ? cause : ENOENT;
}

static bool is_refusal(int cause)
{
    return cause == EACCES || cause == EPERM || cause == ENOSYS;
}

static int open_event(SampleSupply *source, pid_t child)
{
    Wishes wishes = {.is_modern = true, .has_kernel = true};
    int cause = 0;
    while ((cause = open_target(source, child, wishes))) {
        if (cause == EINVAL && wishes.is_modern)
            wishes.is_modern = false;
        else if (is_refusal(cause) && wishes.has_kernel && !source->event.modes_given)
            wishes.has_kernel = false;
        else
            return cause;
    }
    source->name = xformat("%s%s", source->event.name, wishes.has_kernel ? "" : ":u");
    source->is_time = is_clock(&source->sampler.attr);
    source->frequency =
        source->is_time || source->sampler.attr.freq ? source->options->frequency : 0;
    source->period = source->sampler.attr.sample_period;
    source->sees_kernel = !source->sampler.attr.exclude_kernel;
    return 0;
}

// Whether a profile of time would answer the same question.
static bool measures_time(const SampleSupply *source)
{
    if (!source->event.codes.count || source->options->branches)
        return false;
    const struct perf_event_attr *attr = &source->event.codes.items[0].attr;
    bool is_cycles = attr->type == PERF_TYPE_HARDWARE &&
                     (uint32_t)attr->config == PERF_COUNT_HW_CPU_CYCLES && !source->options->period;
    return is_clock(attr) || is_cycles;
}

static int open_clock_instead(SampleSupply *source, pid_t child)
{
    progress_note(source->progress, "%s cannot be sampled on this machine; using cpu-clock",
                  source->event.name);
    const char *modes = strchr(source->event.name, ':');
    char *name = xformat("cpu-clock%s", modes ? modes : "");
    named_event_deinit(&source->event);
    error_destroy(event_resolve(name, &source->event));
    free(name);
    return open_event(source, child);
}

static Error *open_timer(SampleSupply *source, pid_t child, int refusal)
{
    const RecordOptions *options = source->options;
    source->is_timer = source->is_time = true;
    source->name = xstrdup("timer");
    source->frequency = options->frequency;
    source->timer.period = clock_period(options);
    source->timer.root = (uint32_t)(options->pid ? options->pid : child);
    source->timer.own_child = (uint32_t)child;
    Error *error = timer_start(&source->timer);
    if (!error) {
        progress_note(source->progress,
                      "perf_event_open: %s; sampling with a timer, which is slower and does not "
                      "see the kernel ('hone doctor' says more)",
                      strerror(refusal));
        return NULL;
    }
    Error *both =
        error_new("cannot sample: perf_event_open: %s; %s; %s", strerror(refusal), error->message,
                  options->pid ? "run as root or as the process's owner"
                               : "'hone doctor' says how to allow it");
    error_destroy(error);
    return both;
}

static Error *explain(const SampleSupply *source, int cause)
{
    const RecordOptions *options = source->options;
    const char *name = source->event.name;
    if (cause == ESRCH)
        return error_new("process %d: no such process", (int)options->pid);
    if (is_refusal(cause) && options->whole_system)
        return error_new("cannot sample the whole system: %s; run as root, or see 'hone doctor'",
                         strerror(cause));
    if (is_refusal(cause))
        return error_new("%s: cannot be sampled: %s; 'hone doctor' says how to allow it", name,
                         strerror(cause));
    if (cause == EMFILE)
        return error_new("too many threads for the limit on open files; raise 'ulimit -n'");
    if (options->branches)
        return error_new("%s: this machine gives no branch records with it; leave out --branches",
                         name);
    return error_new("%s: cannot be sampled on this machine; 'hone stat --list' shows the events",
                     name);
}

// Each thread of a running process takes a descriptor for each CPU.
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

Error *source_open(SampleSupply *source, pid_t child)
{
    if (!source->event.codes.count)
        return error_new("%s: %s", source->event.name, source->event.unavailable);
    uint64_t most = highest_frequency();
    if (source->options->frequency > most)
        return error_new("the kernel allows %" PRIu64 " samples a second; lower --frequency, "
                         "or raise kernel.perf_event_max_sample_rate",
                         most);
    if (source->options->in_bursts)
        source->burst_factor = MIN(most / source->options->frequency, (uint64_t)BURST_FACTOR);
    allow_more_files();
    int cause = open_event(source, child);
    bool is_missing = cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV;
    if (is_missing && measures_time(source) && !is_clock(&source->event.codes.items[0].attr))
        cause = open_clock_instead(source, child);
    if (cause && cause != ESRCH && cause != EMFILE && measures_time(source) &&
        !source->options->whole_system && !source->options->wall)
        return open_timer(source, child, cause);
    return cause ? explain(source, cause) : NULL;
}

static void set_pause(SampleSupply *source, uint64_t wanted)
{
    source->pause = MAX(MIN(wanted, source->longest_pause), (uint64_t)SHORTEST_PAUSE);
}

Error *source_start(SampleSupply *source)
{
    if (source->is_timer)
        return NULL;
    const RecordOptions *options = source->options;
    uint64_t rate = source->is_time ? NANOSECONDS / clock_period(options) : source->frequency;
    rate = rate || source->is_time ? rate : GUESSED_RATE;
    // A tenth of a second, for when the recorder has to wait for a core.
    uint64_t wanted = rate * (options->stack_bytes + 1024) / 10;
    size_t most = MIN((size_t)MOST_RING_BYTES, ALL_RINGS_BYTES / source->sampler.cpus.count);
    size_t capacity = LEAST_RING_BYTES;
    while (capacity < wanted && 2 * capacity <= most)
        capacity *= 2;
    TRY(sampler_start(&source->sampler, capacity));
    VEC_EACH (cpu, &source->sampler.cpus) {
        VEC_PUSH(&source->wakers, (struct pollfd){cpu->ring.fd, POLLIN, 0});
        capacity = cpu->ring.capacity;
    }
    // The kernel wakes the reader of a ring that is half full, but not once its thread has ended.
    uint64_t half_full = NANOSECONDS / 20 * capacity / (wanted + 1);
    source->longest_pause = MIN(half_full, (uint64_t)STEADY_PAUSE);
    set_pause(source, BUSY_PAUSE);
    return NULL;
}

// Turning many events on takes long, and must stay a small part of the burst.
static void take_burst(SampleSupply *source)
{
    double started = monotonic_seconds();
    sampler_switch(&source->sampler, true);
    uint64_t length = MAX((uint64_t)((monotonic_seconds() - started) * 1e10), (uint64_t)BURST);
    usleep((useconds_t)(MIN(length, (uint64_t)STEADY_PAUSE) / 1000));
    sampler_switch(&source->sampler, false);
    double rest = (monotonic_seconds() - started) * (double)(source->burst_factor - 1);
    sampler_poll(&source->sampler);
    usleep((useconds_t)(MIN(rest, 1) * 1e6));
}

static void wait_for_news(SampleSupply *source, const Watch *watch, uint64_t pause)
{
    VEC_PUSH(&source->wakers, (struct pollfd){watch->signals, POLLIN, 0});
    VEC_PUSH(&source->wakers, (struct pollfd){watch->pidfd, POLLIN, 0});
    ppoll(source->wakers.items, source->wakers.count, &(struct timespec){.tv_nsec = (long)pause},
          NULL);
    source->wakers.count -= 2;
    VEC_EACH (waker, &source->wakers)
        if (waker->revents & POLLHUP)
            waker->fd = -1;
}

void source_poll(SampleSupply *source, const Watch *watch)
{
    if (source->is_timer) {
        wait_for_news(source, watch, timer_poll(&source->timer));
        timer_poll(&source->timer);
    } else if (source->burst_factor > 1) {
        take_burst(source);
    } else {
        wait_for_news(source, watch, source->pause);
        set_pause(source, sampler_poll(&source->sampler) ? 2 * source->pause : BUSY_PAUSE);
    }
}

uint64_t source_poll_after(SampleSupply *source, const Watch *watch, uint64_t pause)
{
    wait_for_news(source, watch, MIN(pause, source->longest_pause));
    uint64_t now = system_clock_ns(CLOCK_MONOTONIC);
    sampler_poll(&source->sampler);
    return now;
}

uint64_t source_stop(SampleSupply *source)
{
    timer_close(&source->timer);
    uint64_t lost = sampler_stop(&source->sampler);
    sampler_close(&source->sampler);
    return lost;
}

void source_deinit(SampleSupply *source)
{
    timer_close(&source->timer);
    sampler_close(&source->sampler);
    named_event_deinit(&source->event);
    VEC_FREE(&source->wakers);
    free(source->name);
}
