#include "os/interrupt.h"

#include "os/folder.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

static atomic_int holds, pending;
static bool saw_ctrl_c;
static const char *_Atomic scratch_folder;
static const char *_Atomic parent_folder;

static void clean_up_and_die(int number)
{
    if (scratch_folder)
        folder_remove(scratch_folder);
    if (parent_folder)
        rmdir(parent_folder);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interrupt(int number)
{
    if (holds)
        pending = number;
    else
        clean_up_and_die(number);
}

static void set_handler(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction old;
        // A signal that nohup or a shell has turned off stays off.
        if (sigaction(interrupts[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(interrupts[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void interrupts_catch(void)
{
    set_handler(on_interrupt);
    // If inherited as ignored, this would discard the exit status of every command.
    signal(SIGCHLD, SIG_DFL);
}

void interrupts_forget(void)
{
    set_handler(SIG_DFL);
}

pid_t fork_helper(void)
{
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        interrupts_forget();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(1);
    }
    return pid;
}

void interrupts_remove(const char *scratch, const char *if_empty)
{
    scratch_folder = scratch;
    parent_folder = if_empty;
}

void interrupts_hold(void)
{
    holds++;
}

void interrupts_release(void)
{
    if (--holds == 0 && pending)
        clean_up_and_die(pending);
}

int interrupt_pending(void)
{
    return pending;
}

int interrupt_take(void)
{
    int number = atomic_exchange(&pending, 0);
    interrupt_seen(number);
    return number;
}

void interrupt_seen(int number)
{
    saw_ctrl_c |= number == SIGINT;
}

void interrupts_finish(int status)
{
    if (status == 128 + SIGINT && (saw_ctrl_c || pending == SIGINT))
        clean_up_and_die(SIGINT);
}
