#include "arch/registers.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>

enum {
    // The kernel's ERESTARTNOHAND: run the call again, unless a signal handler is about to run.
    RESTART_UNLESS_HANDLED = 514
};

uint64_t arch_sampled_registers(void)
{
    return ((1U << (PERF_REG_X86_IP + 1)) - 1) | 0xffU << PERF_REG_X86_R8;
}

void arch_read_sampled_registers(uint64_t mask, Cursor *in, Registers *registers)
{
    static const uint8_t columns[] = {0, 3,  2,  1,  4,  5,  6, 7, 16, [PERF_REG_X86_R8] = 8,
                                      9, 10, 11, 12, 13, 14, 15};
    for (; mask; mask &= mask - 1) {
        int bit = __builtin_ctzll(mask);
        uint64_t value = cursor_uint(in, 8);
        if (arch_sampled_registers() >> bit & 1)
            registers->columns[columns[bit]] = value;
    }
}

bool arch_read_stopped_thread(pid_t tid, Registers *registers)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0)
        return false;
    *registers = (Registers){{r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8, r.r9,
                              r.r10, r.r11, r.r12, r.r13, r.r14, r.r15, r.rip}};
    // A failed close has closed the descriptor all the same.
    if ((int64_t)r.orig_rax >= 0 && (int64_t)r.rax == -EINTR && r.orig_rax != SYS_close)
        ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax),
               (long)-RESTART_UNLESS_HANDLED);
    return true;
}
