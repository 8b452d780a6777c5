// What /proc says of a process that was running before anyone listened to its events.
#pragma once

#include "base/vec.h"
#include "recording/event.h"

// Gives an EVENT_MAP for each executable mapping.
void proc_list_mappings(uint32_t pid, EventHandler *handler, void *context);
// Adds the processes of the system, or the threads of one.
void proc_list_processes(U32Vec *pids);
void proc_list_threads(uint32_t pid, U32Vec *tids);
// The number by which the process knows itself, in its own namespace.
uint32_t proc_own_pid(uint32_t pid);
