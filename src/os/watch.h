// Waiting for a command or another process to end, with pauses in which to look at it.
#pragma once

#include "os/child.h"

#include <signal.h>
#include <sys/resource.h>

typedef struct {
    pid_t pid;  // 0 to wait only for an interrupt
    bool is_child;
    int pidfd, signals;
    sigset_t old_mask;
    int interrupt;        // the signal that asked for the end, or 0
    int status;           // of a child that has ended, as a shell gives it
    int signal;           // likewise, the one that killed it; or 0
    struct rusage usage;  // likewise
} Watch;

// The command keeps this process's terminal and gets its signals. If it cannot be run, `status` is
// set and there is nothing to end.
Error *watch_command(const Command *command, Onlooker onlooker, Watch *watch);
// Ctrl-C ends the watch, and leaves the process alone.
void watch_process(pid_t pid, Watch *watch);
// Waits until `monotonic_seconds` reaches the deadline, which may be INFINITY. False if the end
// came first.
bool watch_until(Watch *watch, double deadline);
void watch_end(Watch *watch);

// Watches a command to its end, as if this process were not there.
// `signal` may be NULL.
Error *run_in_foreground(const Command *command, int *status, int *signal);
