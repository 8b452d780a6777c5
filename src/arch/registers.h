// The registers of an interrupted thread, as an unwinder needs them.
#pragma once

#include "arch/arch.h"
#include "base/cursor.h"

#include <sys/types.h>

enum {
    UNWIND_COLUMNS = DWARF_RETURN_ADDRESS + 1
};

typedef struct {
    uint64_t columns[UNWIND_COLUMNS];  // by DWARF number; the last is the instruction pointer
} Registers;

// What to ask perf_event_open for, and how to read what it gives for any `mask`.
uint64_t arch_sampled_registers(void);
void arch_read_sampled_registers(uint64_t mask, Cursor *in, Registers *registers);

// For a thread that ptrace has stopped. If the stop made a system call fail with EINTR, this also
// has the call run again. False if the thread has gone.
bool arch_read_stopped_thread(pid_t tid, Registers *registers);

static inline bool is_kernel_address(uint64_t address)
{
    return address >> 63;
}
