// Forbids nearly every system call, then works far down its stack and in a child.
#include "check.h"
#include "programs/confine.h"
#include <sys/wait.h>
#include <unistd.h>

FUNCTION long tick(long x)
{
    return OPAQUE(x) + 1;
}

static long (*volatile call)(long) = tick;

FUNCTION void work(long depth)
{
    volatile char room[depth];
    room[0] = 0;
    for (long i = room[0]; i < 100; i++)
        CHECK(call(i) == i + 1);
}

int main(void)
{
    ALLOW_ONLY(SYS_clone, SYS_set_robust_list, SYS_wait4, SYS_exit_group);
    work(1 << 20);
    if (fork() == 0) {
        work(1);
        _exit(0);
    }
    int status;
    _exit(wait(&status) < 0 || status != 0);
}
