#include "os/foreground.h"

#include "os/interrupt.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int pass_on_signals(pid_t pid, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (sigwaitinfo(signals, &info) <= 0 || info.si_signo == SIGCHLD)
            continue;
        interrupt_seen(info.si_signo);
        // What the terminal sends has reached the command already.
        if (info.si_code <= 0)
            kill(pid, info.si_signo);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static _Noreturn void be_command(const Command *command, const sigset_t *mask, int report)
{
    interrupts_forget();
    sigprocmask(SIG_SETMASK, mask, NULL);
    int status = 1;
    Error *error = command_exec(command, &status);
    _exit(write(report, error->message, strlen(error->message)) < 0 ? 1 : status);
}

Error *run_in_foreground(const Command *command, int *status)
{
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t old_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return error_from_errno("%s: cannot run", command->argv[0]);
    sigprocmask(SIG_BLOCK, &signals, &old_mask);
    pid_t pid = fork();
    if (pid == 0)
        be_command(command, &old_mask, report[1]);
    Error *error = pid < 0 ? error_from_errno("%s: cannot run", command->argv[0]) : NULL;
    close(report[1]);
    if (!error) {
        char message[4096];
        ssize_t length = read(report[0], message, sizeof message);
        error = length > 0 ? error_new("%.*s", (int)length, message) : NULL;
        *status = pass_on_signals(pid, &signals);
    }
    close(report[0]);
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return error;
}
