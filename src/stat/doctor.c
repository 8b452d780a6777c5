#include "stat/doctor.h"

#include "arch/cpu.h"
#include "os/events/sources.h"
#include "os/interrupt.h"
#include "os/namespace.h"
#include "os/proc.h"
#include "os/scratch.h"
#include "os/sysfs.h"
#include "stat/counters.h"
#include "trace/clock.h"

#include <errno.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WANTED_RING_KIB = 4096,
    NO_SETTING = INT32_MIN,
};

typedef struct {
    const char *name, *commands, *without;
    // Sets `remedy` only if it returns false.
    bool (*try)(char **remedy);
} Check;

static long setting(const char *name)
{
    char *text = sysfs_line("/proc/sys/%s", name);
    long value = text && *text ? strtol(text, NULL, 10) : NO_SETTING;
    free(text);
    return value;
}

// Returns errno, or 0.
static int try_event(struct perf_event_attr attr, pid_t pid, int cpu)
{
    attr.size = sizeof attr;
    attr.disabled = attr.exclude_hv = 1;
    int fd = open_perf_event(&attr, pid, cpu, -1);
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

static int try_clock(bool with_kernel, pid_t pid, int cpu)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE, .exclude_kernel = !with_kernel};
    return try_event(attr, pid, cpu);
}

static bool allowed_at_level(int cause, long level, char **remedy)
{
    long now = setting("kernel/perf_event_paranoid");
    if (!cause)
        return true;
    if (now == NO_SETTING)
        *remedy = xstrdup("use a kernel that was built with CONFIG_PERF_EVENTS");
    else if (now > level && try_clock(false, 0, -1) != EPERM && geteuid() != 0)
        *remedy = xformat("run as root, or: sudo sysctl kernel.perf_event_paranoid=%ld  (now %ld)",
                          level, now);
    else
        *remedy = xstrdup("a sandbox forbids it; start the container with --cap-add=PERFMON");
    return false;
}

static bool try_own_events(char **remedy)
{
    return allowed_at_level(try_clock(false, 0, -1), 2, remedy);
}

static bool try_kernel_mode(char **remedy)
{
    return allowed_at_level(try_clock(true, 0, -1), 1, remedy);
}

static bool try_whole_system(char **remedy)
{
    U32Vec cpus = {0};
    list_online_cpus(&cpus);
    int cause = try_clock(true, -1, cpus.count ? (int)cpus.items[0] : 0);
    VEC_FREE(&cpus);
    return allowed_at_level(cause, 0, remedy);
}

static bool try_cycles(uint64_t sample_type, const char *advice, char **remedy)
{
    if (!try_own_events(remedy))
        return false;
    struct perf_event_attr attr = {
        .type = PERF_TYPE_HARDWARE,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .sample_period = sample_type ? 1000000 : 0,
        .sample_type = sample_type,
        .branch_sample_type = sample_type ? PERF_SAMPLE_BRANCH_ANY : 0,
        .exclude_kernel = 1,
    };
    if (try_event(attr, 0, -1) == 0)
        return true;
    *remedy = xstrdup(advice);
    return false;
}

static bool try_hardware_counters(char **remedy)
{
    return try_cycles(0, "in a virtual machine, have the host pass its PMU through", remedy);
}

static bool try_branch_records(char **remedy)
{
    return try_cycles(PERF_SAMPLE_BRANCH_STACK,
                      "use " CPUS_WITH_BRANCH_RECORDS ", outside a virtual machine", remedy);
}

static bool try_tracepoints(char **remedy)
{
    StringVec names = {0};
    match_tracepoints("sched:sched_switch", &names);
    bool can_read = names.count > 0;
    string_vec_free(&names);
    if (can_read)
        return try_kernel_mode(remedy);
    *remedy = xstrdup(geteuid() == 0 ? "mount -t tracefs nodev /sys/kernel/tracing"
                                     : "run as root, or have /sys/kernel/tracing made readable");
    return false;
}

static bool try_kernel_names(char **remedy)
{
    FILE *list = fopen("/proc/kallsyms", "re");
    bool has_address = false;
    char line[1024];
    // Hidden addresses are all zero, and so is the first of each CPU's own variables.
    for (int i = 0; list && i < 100 && !has_address && fgets(line, sizeof line, list); i++)
        has_address = strtoull(line, NULL, 16) != 0;
    if (list)
        fclose(list);
    if (!has_address)
        *remedy = xstrdup("sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1");
    return has_address;
}

static bool try_ring_memory(char **remedy)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    double per_cpu = (double)MAX(setting("kernel/perf_event_mlock_kb"), 0) +
                     (double)limit.rlim_cur / 1024 / (double)sysconf(_SC_NPROCESSORS_ONLN);
    bool may_lock = proc_status_number((uint32_t)getpid(), "CapEff", 16) >> CAP_IPC_LOCK & 1;
    if (per_cpu > WANTED_RING_KIB || may_lock || setting("kernel/perf_event_paranoid") == -1)
        return true;
    *remedy = xformat("sudo sysctl kernel.perf_event_mlock_kb=%d", WANTED_RING_KIB + 4);
    return false;
}

static bool try_ptrace(char **remedy)
{
    pid_t child = fork_helper();
    if (child == 0)
        _exit(pause());
    bool allowed = child > 0 && ptrace(PTRACE_SEIZE, child, NULL, NULL) == 0;
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    if (!allowed)
        *remedy = xstrdup(setting("kernel/yama/ptrace_scope") > 1
                              ? "sudo sysctl kernel.yama.ptrace_scope=1"
                              : "start the container with --cap-add=SYS_PTRACE");
    return allowed;
}

static bool try_namespaces(char **remedy)
{
    if (namespace_allowed(&(StandIns){0}))
        return true;
    if (geteuid() != 0 && setting("kernel/unprivileged_userns_clone") == 0)
        *remedy = xstrdup("sudo sysctl kernel.unprivileged_userns_clone=1");
    else if (geteuid() != 0 && setting("kernel/apparmor_restrict_unprivileged_userns") == 1)
        *remedy = xstrdup("sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0");
    else if (geteuid() != 0 && setting("user/max_user_namespaces") == 0)
        *remedy = xstrdup("sudo sysctl user.max_user_namespaces=10000");
    else
        *remedy = xstrdup("a sandbox forbids it; start the container with --cap-add=SYS_ADMIN");
    return false;
}

static bool try_scratch(char **remedy)
{
    Scratch scratch;
    Error *error = scratch_create(NULL, &scratch);
    bool works = !error;
    scratch_destroy(&scratch);
    if (error)
        *remedy = xformat("set TMPDIR (%s)", error->message);
    error_destroy(error);
    return works;
}

static bool try_huge_pages(char **remedy)
{
    char *mode = sysfs_line("%s/kernel/mm/transparent_hugepage/enabled", sysfs_root());
    bool is_on = mode && !strstr(mode, "[never]");
    if (mode && !is_on)
        *remedy = xstrdup("echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled");
    free(mode);
    return is_on;
}

static bool try_cycle_clock(char **remedy)
{
    *remedy = NULL;
    TraceClock clock;
    clock_begin(&clock, false);
    return !clock.is_system;
}

static const Check checks[] = {
    {"mount namespaces", "tune, run, trace",
     "a mirrored tree stands in, which a program run by its full path escapes", try_namespaces},
    {"huge pages", "tune, optimize", "hot code stays on small pages", try_huge_pages},
    {"temporary programs", "run, trace", "tracing and mirrored trees fail", try_scratch},
    {"perf events", "tune, record, stat",
     "record uses a timer, and stat has only times, faults and switches", try_own_events},
    {"kernel mode", "record, stat", "only user mode is sampled and counted", try_kernel_mode},
    {"whole-system events", "record, stat", "-a fails", try_whole_system},
    {"hardware counters", "record, stat", "cycles, instructions and misses are unavailable",
     try_hardware_counters},
    {"branch records", "record, optimize", "edge counts are inferred from plain samples",
     try_branch_records},
    {"tracepoints", "record, stat", "events such as sched:sched_switch are unavailable",
     try_tracepoints},
    {"kernel names", "record", "the kernel's functions have no names", try_kernel_names},
    {"large sample buffers", "record", "a busy machine may lose samples", try_ring_memory},
    {"ptrace", "record", "there is no timer to fall back on", try_ptrace},
    {"cycle clocks", "trace", "events are timed by the slower system clock", try_cycle_clock},
};

void examine_machine(Findings *findings)
{
    for (const Check *check = checks; check < checks + COUNT_OF(checks); check++) {
        Finding finding = {check->name, .commands = check->commands};
        finding.is_available = check->try(&finding.remedy);
        finding.without = finding.is_available ? NULL : check->without;
        VEC_PUSH(findings, finding);
    }
}

void findings_deinit(Findings *findings)
{
    VEC_EACH (finding, findings)
        free(finding->remedy);
    VEC_FREE(findings);
}
