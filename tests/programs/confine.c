// confine COMMAND...: runs it under a seccomp filter that kills on any system call but those of
// the dynamic loader and of a C program that only prints.
#include "confine.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    ALLOW_ONLY(SYS_execve, SYS_brk, SYS_arch_prctl, SYS_access, SYS_openat, SYS_fstat,
               SYS_newfstatat, SYS_read, SYS_pread64, SYS_mmap, SYS_mprotect, SYS_munmap, SYS_close,
               SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_prlimit64, SYS_getrandom,
               SYS_write, SYS_exit_group);
    execv(argv[1], argv + 1);
    return 127;
}
