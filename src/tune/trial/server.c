// A server may fork into the background, or be started through runuser or a script. So this process
// adopts orphans, and whatever descends from it between two commands is the server.
#include "tune/trial/server.h"

#include "base/memory.h"
#include "os/clock.h"
#include "os/family.h"
#include "os/file.h"
#include "os/interrupt.h"
#include "os/proc.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    START_SECONDS = 120,
    STOP_SECONDS = 60,
    NAP_MS = 50,
    IDLE_NAPS = 10,
};

typedef struct {
    const LoadPlan *plan;
    const Launch *launch;
    User user;  // of the load too
    Child child;
    int log;  // the server's errors
} Server;

// The server's processes, after this one.
static Family list_processes(void)
{
    Family family = {0};
    family_list(getpid(), &family);
    return family;
}

typedef struct {
    size_t alive;
    double cpu;
    uint64_t peak;
} Census;

static Census take_census(void)
{
    Census census = {0};
    Family family = list_processes();
    for (size_t i = 1; i < family.count; i++) {
        uint32_t pid = (uint32_t)family.items[i].pid;
        uint64_t peak = proc_status_number(pid, "VmHWM", 10) << 10;
        census = (Census){census.alive + (peak > 0), census.cpu + proc_cpu_seconds(pid),
                          MAX(census.peak, peak)};
    }
    VEC_FREE(&family);
    return census;
}

static void nap(const Server *server)
{
    const Onlooker *onlooker = &server->launch->onlooker;
    usleep(NAP_MS * 1000);
    if (onlooker->tick)
        onlooker->tick(onlooker->context);
}

static Error *run_shell(const Server *server, const char *line, Launch launch, ChildEnd *end)
{
    Child child;
    launch.onlooker.created = NULL;
    TRY(child_start(&(Command){.argv = (char *const[]){"/bin/sh", "-c", (char *)line, NULL},
                               .user = server->user},
                    &launch, &child));
    *end = child_wait(&child);
    return NULL;
}

static Error *await_ready(const Server *server, bool *is_ready)
{
    double cpu = -1;
    for (int naps = 0, idle = 0; !*is_ready && naps < START_SECONDS * 1000 / NAP_MS; naps++) {
        nap(server);
        Census census = take_census();
        if (!census.alive || interrupt_pending())
            return NULL;
        idle = census.cpu == cpu ? idle + 1 : 0;
        cpu = census.cpu;
        ChildEnd end = {.status = idle < IDLE_NAPS};
        if (server->plan->ready)
            TRY(run_shell(server, server->plan->ready,
                          (Launch){-1, -1, -1, .time_limit = START_SECONDS}, &end));
        *is_ready = end.status == 0 && !end.timed_out;
        naps = end.timed_out ? START_SECONDS * 1000 / NAP_MS : naps;
    }
    return NULL;
}

// The last match counts, and its first group if it has one. 0 if there is none.
static double read_metric(const LoadPlan *plan, int output)
{
    off_t size = lseek(output, 0, SEEK_END);
    char *text = xcalloc((size_t)MAX(size, 0) + 1, 1);
    double value = 0;
    regmatch_t found[2];
    for (const char *at = pread(output, text, (size_t)MAX(size, 0), 0) > 0 ? text : "";
         *at && regexec(plan->metric, at, 2, found, at == text ? 0 : REG_NOTBOL) == 0;
         at += MAX(found[0].rm_eo, 1))
        value = strtod(at + found[found[1].rm_so >= 0].rm_so, NULL);
    free(text);
    return value > 0 && !plan->lower_is_better ? 1 / value : MAX(value, 0);
}

// Takes over `detail`.
static char *joined(const char *text, char *detail)
{
    char *whole = xformat("%s%s", text, detail);
    free(detail);
    return whole;
}

static Error *apply_load(const Server *server, ChildEnd *end, char **failure)
{
    const Launch *launch = server->launch;
    if (launch->onlooker.ready)
        TRY(launch->onlooker.ready(launch->onlooker.context));
    double before = take_census().cpu;
    TRY(run_shell(server, server->plan->load, *launch, end));
    Census after = take_census();
    *end = (ChildEnd){end->status,        end->timed_out,     end->wall,
                      after.cpu - before, .peak = after.peak, .peak_bound = after.peak};
    if (server->plan->metric)
        end->cpu = read_metric(server->plan, launch->output);
    if (!after.alive)
        *failure = joined("died under its load", telling_line(server->log));
    else if (end->status != 0 || end->timed_out)
        *failure = joined("had a load that ", outcome_text(end, launch->errors));
    else if (server->plan->metric && end->cpu == 0)
        *failure = xstrdup("had a load that printed no positive number where --metric matches");
    return NULL;
}

static Error *serve(const Server *server, ChildEnd *end, char **failure)
{
    bool is_ready = false;
    TRY(await_ready(server, &is_ready));
    if (is_ready)
        return apply_load(server, end, failure);
    *failure = joined(take_census().alive ? "did not become ready" : "ended before it was ready",
                      telling_line(server->log));
    return NULL;
}

// The one child of a process that does nothing but wait for another program, or else 0.
static pid_t wrapped_by(const Family *family, pid_t pid)
{
    pid_t child = 0;
    size_t children = 0;
    VEC_EACH (process, family) {
        children += process->parent == pid;
        child = process->parent == pid ? process->pid : child;
    }
    char *own = xformat("/proc/%d/exe", (int)pid);
    char *other = xformat("/proc/%d/exe", (int)child);
    bool wraps = children == 1 && !file_is_same(own, other);
    free(other);
    free(own);
    return wraps ? child : 0;
}

// A wrapper would not pass the signal on, or not wait for long.
static void ask_to_stop(void)
{
    Family family = list_processes();
    VEC_EACH (process, &family) {
        pid_t pid = process->parent == getpid() ? process->pid : 0;
        while (pid && wrapped_by(&family, pid))
            pid = wrapped_by(&family, pid);
        if (pid)
            kill(pid, SIGTERM);
    }
    VEC_FREE(&family);
}

static void kill_the_rest(void)
{
    Family family = list_processes();
    for (size_t i = 1; i < family.count; i++)
        kill(family.items[i].pid, SIGKILL);
    VEC_FREE(&family);
}

static bool has_crashed(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGABRT;
}

// Interrupts are held until the end of this.
static ChildEnd stop(const Server *server)
{
    for (int naps = 0; take_census().alive; naps++) {
        if (naps % (STOP_SECONDS * 1000 / NAP_MS / 4) == 0)
            (naps < STOP_SECONDS * 1000 / NAP_MS ? ask_to_stop : kill_the_rest)();
        nap(server);
    }
    ChildEnd end = child_wait(&server->child);
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    return end;
}

Error *run_under_load(const Command *command, const LoadPlan *plan, const Launch *launch,
                      ChildEnd *end, char **failure)
{
    Server server = {plan, launch, command->user, .log = memfd_create("log", MFD_CLOEXEC)};
    *end = (ChildEnd){0};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Launch own = {-1, server.log, server.log, .onlooker = launch->onlooker};
    Error *error = child_start(command, &own, &server.child);
    if (!error) {
        error = serve(&server, end, failure);
        ChildEnd last = stop(&server);
        if (!*failure && has_crashed(last.status))
            *failure = outcome_text(&last, server.log);
    }
    close(server.log);
    return error;
}
