// What /proc says of a process that was running before anyone listened to its events.
#pragma once

#include "os/proc.h"
#include "recording/event.h"

// Gives an EVENT_MAP for each executable mapping.
void proc_list_mappings(uint32_t pid, EventHandler *handler, void *context);
