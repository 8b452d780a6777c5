// Runs a command in which every madvise fails, and reports each request for huge pages on standard
// error, as the offset of its address within a huge page and its length.
#include "check.h"
#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_TRACE = 77,
    HUGE_PAGE = 2 << 20,
};

static void refuse_madvise(pid_t child)
{
    struct user_regs_struct registers;
    CHECK(ptrace(PTRACE_GETREGS, child, NULL, &registers) == 0);
    if (registers.orig_rax != SYS_madvise)
        return;
    if (registers.rdx == MADV_HUGEPAGE)
        fprintf(stderr, "%llu %llu\n", registers.rdi % HUGE_PAGE, registers.rsi);
    // No call has this number, so the kernel answers ENOSYS.
    registers.orig_rax = -1ULL;
    CHECK(ptrace(PTRACE_SETREGS, child, NULL, &registers) == 0);
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(CANNOT_TRACE);
        execv(argv[1], argv + 1);
        _exit(127);
    }
    int status = 0;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        CHECK(WSTOPSIG(status) == SIGTRAP);
        refuse_madvise(child);
        CHECK(ptrace(PTRACE_SYSCALL, child, NULL, NULL) == 0);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
