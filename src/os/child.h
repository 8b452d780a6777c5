// Starting a command, waiting for it, and saying how it ended.
#pragma once

#include "base/error.h"
#include "os/clock.h"
#include "os/stand_in.h"

#include <sys/types.h>

typedef struct {
    bool is_set;
    uid_t uid;
    gid_t gid;
} User;

typedef struct {
    char *const *argv;
    StandIns files;      // may be empty
    const char *mirror;  // a mirror of `files`; NULL to mount them in a namespace
    User user;
} Command;

// Replaces this process with the command. If the program itself is at fault, `status` becomes what
// a shell would give: 127 when not found, 126 when not runnable.
Error *command_exec(const Command *command, int *status);

// Looks on while a child runs. Any function may be NULL.
typedef struct {
    void (*created)(void *context, pid_t pid);  // before it executes the command
    void (*tick)(void *context);                // every few milliseconds, and at the end
    void *context;
    Error *(*ready)(void *context);  // for a server, before its load
} Onlooker;

typedef struct {
    int input, output, errors;  // descriptors; -1 for /dev/null
    bool one_core;              // the same core for every child that asks
    double time_limit;          // in seconds; 0 for none
    Onlooker onlooker;
    bool discards_writes;  // see discard.h
} Launch;

typedef struct {
    pid_t pid;
    double started;
    Launch launch;
    uint64_t own_memory;  // its peak before exec, which the kernel counts as the command's
    int failure;          // if it could not be started, the status that a shell would give
} Child;

typedef struct {
    int status;  // as from wait
    bool timed_out;
    double wall, cpu;  // in seconds; `cpu` includes the children that it waited for
    double system;     // the part of `cpu` in the kernel
    uint64_t faults;
    bool has_written;  // to a disk
    uint64_t peak;     // bytes in memory, of the largest of those processes; 0 if too few to tell
    uint64_t peak_bound;  // `peak` if that is known, else what it is at most
} ChildEnd;

// Interrupts are held from a successful start until the wait, which passes them on to the child.
Error *child_start(const Command *command, const Launch *launch, Child *child);
ChildEnd child_wait(const Child *child);

// The most telling line of the file, in brackets after a space; or an empty text. The caller frees
// it.
char *telling_line(int fd);
// Such as "exited with status 1", with that line of `errors`, unless that is -1. The caller frees
// it.
char *outcome_text(const ChildEnd *outcome, int errors);
