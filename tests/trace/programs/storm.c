// Timer signals interrupt the probes themselves. Some handlers return, and with an argument the
// others jump out. Prints how often each function ran.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static sigjmp_buf landing;
static volatile long works, ticks;
static int jumps;

__attribute__((noipa)) void work(void)
{
    works++;
}

__attribute__((noipa)) void tick(void)
{
    ticks++;
}

static void on_timer(int number)
{
    (void)number;
    tick();
    if (jumps && ticks % 2)
        siglongjmp(landing, 1);
}

int main(int argc, char **argv)
{
    (void)argv;
    jumps = argc > 1;
    signal(SIGALRM, on_timer);
    if (!sigsetjmp(landing, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    while (ticks < 1000 && works < 3000000)
        work();
    signal(SIGALRM, SIG_IGN);
    printf("%ld %ld\n", works, ticks);
    return 0;
}
