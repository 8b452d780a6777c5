// Preloaded into hone: the fifth request to stop a thread is lost, as an exec can lose it.
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PTRACE_INTERRUPT = 0x4207
};

long ptrace(int request, pid_t thread, void *address, void *data)
{
    static int requests;
    if (request == PTRACE_INTERRUPT && ++requests == 5)
        return 0;
    return syscall(SYS_ptrace, request, thread, address, data);
}
