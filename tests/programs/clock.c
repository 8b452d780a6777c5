// Preloaded into hone, a steady clock that the test moves: by a millisecond for each look at it,
// and for each byte that is added to the file .clock/ticks.
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__attribute__((constructor)) static void stay_out_of_commands(void)
{
    unsetenv("LD_PRELOAD");
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static long looks;
    struct stat ticks;
    if (clock != CLOCK_MONOTONIC || stat(".clock/ticks", &ticks) != 0)
        return (int)syscall(SYS_clock_gettime, clock, time);
    long now = ticks.st_size + ++looks;
    *time = (struct timespec){now / 1000, now % 1000 * 1000000};
    return 0;
}
