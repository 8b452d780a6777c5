// What /proc says of processes and threads at this moment.
#pragma once

#include "base/vec.h"

typedef struct {
    uint64_t start, end, offset;
    char *path;  // or a name such as "[vdso]"; empty for anonymous memory
    bool is_code;
} CodeMapping;

typedef VEC(CodeMapping) CodeMappings;

// The number under which /proc shows a process's memory and files: its own, unless its main thread
// has left by pthread_exit.
uint32_t proc_live_thread(uint32_t pid);
// Add all mappings, or the executable ones, by address. False, with errno set, if they cannot be
// read.
bool proc_read_mappings(uint32_t pid, CodeMappings *mappings);
bool proc_read_code(uint32_t pid, CodeMappings *mappings);
void code_mappings_deinit(CodeMappings *mappings);

// Adds the processes of the system, or the threads of one.
void proc_list_processes(U32Vec *pids);
void proc_list_threads(uint32_t pid, U32Vec *tids);
// The last number on the line of its `status` that has this key; 0 if there is none.
uint64_t proc_status_number(uint32_t pid, const char *key, int base);

// As after chroot, or in a container. False if that cannot be told.
bool proc_has_other_root(uint32_t pid);
// Of all its threads, and of the children that it has waited for; 0 if it has gone.
double proc_cpu_seconds(uint32_t pid);

typedef struct {
    char name[16];
    bool is_running;    // it has a core or wants one
    bool is_stopped;    // by a signal or a debugger
    uint64_t cpu_time;  // nanoseconds
    uint64_t image;     // changes when the process calls exec
    uint32_t cpu;
} ThreadState;

// Without the heap or stdio, for files that are read at every sample. False if it is empty.
bool proc_read_thread_file(uint32_t pid, uint32_t tid, const char *name, char *text, size_t room);
// False if the thread has gone.
bool thread_state_read(uint32_t pid, uint32_t tid, ThreadState *state);
