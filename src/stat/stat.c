#include "stat/stat.h"

#include "os/folder.h"
#include "os/interrupt.h"
#include "os/watch.h"
#include "stat/counters.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef struct {
    const StatPlan *plan;
    Counts *counts;
    Counters counters;
    Watch watch;
    struct rlimit open_files;  // the limit that commands expect
    double started;
} Counting;

// At the exec of such a program the kernel drops the counters, which then read as zero.
static bool gains_privilege(const char *name)
{
    char *path = strchr(name, '/') ? xstrdup(name) : find_program(name);
    struct stat file;
    bool privileged = path && stat(path, &file) == 0 &&
                      ((file.st_mode & S_ISUID && file.st_uid != geteuid()) ||
                       (file.st_mode & S_ISGID && file.st_gid != getegid()) ||
                       (geteuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0) ||
                       access(path, R_OK) != 0);
    free(path);
    return privileged;
}

static void open_for_command(Counting *run, pid_t child)
{
    Counts *counts = run->counts;
    counters_open(&run->counters, counts, child);
    if (gains_privilege(counts->target.argv[0]))
        for (size_t i = 0; i < counts->events.count; i++)
            counts_mark_unavailable(counts, i, xstrdup("not permitted for a privileged program"));
}

static void start(void *context, pid_t child)
{
    Counting *run = context;
    if (child)
        prlimit(child, RLIMIT_NOFILE, &run->open_files, NULL);
    if (run->counts->target.scope == SCOPE_COMMAND)
        open_for_command(run, child);
    else
        counters_start(&run->counters);
    run->started = monotonic_seconds();
}

static Error *open_others(Counting *run)
{
    const CountTarget *target = &run->counts->target;
    if (target->scope == SCOPE_PROCESS && kill((pid_t)target->pid, 0) != 0 && errno == ESRCH)
        return error_new("there is no process %u", target->pid);
    counters_open(&run->counters, run->counts, 0);
    bool is_denied = false;
    VEC_EACH (state, &run->counts->states)
        is_denied |= state->is_denied;
    if (run->counters.all.count || !is_denied)
        return NULL;
    if (target->scope == SCOPE_PROCESS)
        return error_new("counting in process %u is not permitted; it must be your own, and "
                         "'hone doctor' shows what else is needed",
                         target->pid);
    return error_new(
        "counting on whole CPUs is not permitted; 'hone doctor' shows how to allow it");
}

// NAN if the kernel's ordinary accounting has no such figure.
static double from_usage(const NamedEvent *event, const struct rusage *usage)
{
    if (event->modes_given || event->codes.count != 1 ||
        event->codes.items[0].attr.type != PERF_TYPE_SOFTWARE)
        return NAN;
    switch (event->codes.items[0].attr.config) {
    case PERF_COUNT_SW_TASK_CLOCK:
    case PERF_COUNT_SW_CPU_CLOCK:
        return 1e9 * (seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime));
    case PERF_COUNT_SW_CONTEXT_SWITCHES:
        return (double)(usage->ru_nvcsw + usage->ru_nivcsw);
    case PERF_COUNT_SW_PAGE_FAULTS:
        return (double)(usage->ru_minflt + usage->ru_majflt);
    case PERF_COUNT_SW_PAGE_FAULTS_MIN:
        return (double)usage->ru_minflt;
    case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
        return (double)usage->ru_majflt;
    default:
        return NAN;
    }
}

static void add_usage(Counts *counts, const struct rusage *usage, Period *whole)
{
    whole->user = seconds_of(usage->ru_utime);
    whole->system = seconds_of(usage->ru_stime);
    for (size_t i = 0; i < counts->events.count; i++) {
        double count = from_usage(&counts->events.items[i], usage);
        if (counts->states.items[i].unavailable && !isnan(count)) {
            counts->states.items[i].from_usage = true;
            whole->readings.items[i] = (Reading){count, 1};
        }
    }
}

// `whole` is NULL until the end of the run.
static void read_counters(Counting *run, Period *whole)
{
    Periods *intervals = &run->counts->intervals;
    Period recent = {monotonic_seconds() - run->started, .user = NAN, .system = NAN};
    if (whole)
        *whole = (Period){recent.end, recent.end, .user = NAN, .system = NAN};
    counters_read(&run->counters, whole, run->plan->interval > 0 ? &recent : NULL);
    if (run->plan->interval <= 0)
        return;
    recent.seconds = recent.end - (intervals->count ? VEC_LAST(intervals).end : 0);
    VEC_PUSH(intervals, recent);
    if (run->plan->on_interval)
        run->plan->on_interval(run->plan->context, run->counts);
}

static double next_deadline(const Counting *run)
{
    double interval = run->plan->interval;
    if (interval <= 0)
        return INFINITY;
    return run->started + interval * (floor((monotonic_seconds() - run->started) / interval) + 1);
}

// A command is waited for in any case.
static bool goes_on(Counting *run)
{
    if (interrupt_pending() && !run->counts->target.argv)
        return false;
    return watch_until(&run->watch, next_deadline(run));
}

static Error *count_once(Counting *run)
{
    Counts *counts = run->counts;
    if (counts->target.scope != SCOPE_COMMAND)
        TRY(open_others(run));
    if (counts->target.argv) {
        TRY(watch_command(&(Command){.argv = counts->target.argv},
                          (Onlooker){start, .context = run}, &run->watch));
    } else {
        watch_process((pid_t)counts->target.pid, &run->watch);
        start(run, 0);
    }
    while (goes_on(run))
        read_counters(run, NULL);
    Period whole;
    read_counters(run, &whole);
    if (counts->target.scope == SCOPE_COMMAND)
        add_usage(counts, &run->watch.usage, &whole);
    // A run that was cut short would spoil the mean of the others.
    if (counts->runs.count && (run->watch.status || run->watch.interrupt))
        VEC_FREE(&whole.readings);
    else
        VEC_PUSH(&counts->runs, whole);
    watch_end(&run->watch);
    return NULL;
}

Error *count_events(const StatPlan *plan, Counts *counts, int *status)
{
    Counting run = {plan, .counts = counts};
    // Each event takes a descriptor on each CPU or thread.
    getrlimit(RLIMIT_NOFILE, &run.open_files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){run.open_files.rlim_max, run.open_files.rlim_max});
    Error *error = NULL;
    while (!error && counts->runs.count < plan->runs && !run.watch.status && !run.watch.interrupt) {
        error = count_once(&run);
        counters_close(&run.counters);
        if (interrupt_pending())
            break;
    }
    *status = run.watch.status;
    int interrupt = run.watch.interrupt ? run.watch.interrupt : interrupt_pending();
    if (!*status && interrupt && counts->runs.count < plan->runs)
        *status = 128 + interrupt;
    return error;
}
