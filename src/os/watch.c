#include "os/watch.h"

#include "os/interrupt.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// For kernels before 5.3, which cannot wait for another's child.
#define NAP_SECONDS 0.05

void watch_process(pid_t pid, Watch *watch)
{
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    *watch = (Watch){pid, .pidfd = pid ? (int)syscall(SYS_pidfd_open, pid, 0) : -1};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &signals, &watch->old_mask);
    watch->signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

Error *watch_command(const Command *command, Onlooker onlooker, Watch *watch)
{
    Launch launch = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, .onlooker = onlooker};
    Child child;
    Error *error = child_start(command, &launch, &child);
    if (error) {
        *watch = (Watch){.status = child.failure};
        return error;
    }
    watch_process(child.pid, watch);
    watch->is_child = true;
    watch->interrupt = interrupt_take();
    if (watch->interrupt)
        kill(child.pid, watch->interrupt);
    interrupts_release();
    return NULL;
}

static void take_signals(Watch *watch)
{
    struct signalfd_siginfo info;
    while (read(watch->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGCHLD)
            continue;
        watch->interrupt = (int)info.ssi_signo;
        interrupt_seen(watch->interrupt);
        // What the terminal sends has reached the command already.
        if (watch->is_child && info.ssi_code <= 0)
            kill(watch->pid, watch->interrupt);
    }
}

static bool has_ended(Watch *watch)
{
    take_signals(watch);
    if (watch->is_child) {
        // A caller that traces the child needs its stops, which wait4 would take.
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)watch->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
            (!info.si_pid || info.si_code == CLD_TRAPPED))
            return false;
        int status = 0;
        wait4(watch->pid, &status, 0, &watch->usage);
        watch->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        watch->status = watch->signal ? 128 + watch->signal : WEXITSTATUS(status);
        return true;
    }
    if (watch->interrupt || !watch->pid)
        return watch->interrupt;
    if (watch->pidfd >= 0)
        return poll(&(struct pollfd){watch->pidfd, POLLIN, 0}, 1, 0) > 0;
    return kill(watch->pid, 0) != 0 && errno == ESRCH;
}

bool watch_until(Watch *watch, double deadline)
{
    bool can_sleep = watch->signals >= 0 && (watch->pidfd >= 0 || watch->is_child || !watch->pid);
    while (!has_ended(watch)) {
        double left = fmin(deadline - monotonic_seconds(), can_sleep ? 3600 : NAP_SECONDS);
        if (left <= 0)
            return true;
        struct pollfd sources[] = {{watch->signals, POLLIN, 0}, {watch->pidfd, POLLIN, 0}};
        struct timespec timeout = {(time_t)left, (long)(fmod(left, 1) * 1e9)};
        ppoll(sources, COUNT_OF(sources), &timeout, NULL);
    }
    return false;
}

void watch_end(Watch *watch)
{
    if (watch->pidfd >= 0)
        close(watch->pidfd);
    if (watch->signals >= 0)
        close(watch->signals);
    sigprocmask(SIG_SETMASK, &watch->old_mask, NULL);
}

Error *run_in_foreground(const Command *command, int *status, int *signal)
{
    Watch watch;
    Error *error = watch_command(command, (Onlooker){0}, &watch);
    if (!error) {
        watch_until(&watch, INFINITY);
        watch_end(&watch);
    }
    *status = watch.status;
    if (signal)
        *signal = watch.signal;
    return error;
}
