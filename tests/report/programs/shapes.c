// Stacks of awkward shapes, chosen by the argument.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, noclone))

static volatile unsigned long sink;

KEEP void spin(long steps)
{
    unsigned long x = sink;
    for (long i = 0; i < steps; i++)
        x = x * x * x + 1;
    sink = x;
}

KEEP void descend(int levels)
{
    if (levels > 1)
        descend(levels - 1);
    else
        spin(20000000);
    sink++;
}

KEEP void rarely(void)
{
    spin(30000000);
    sink++;
}

KEEP void often(void)
{
    for (int i = 0; i < 100000; i++)
        spin(300);
}

KEEP void hardly(void)
{
    spin(1);
    sink += getpid() > 0;
}

KEEP __attribute__((cold)) void complain(void)
{
    sink++;
}

// The call to a cold function moves the second loop into two_parts.cold.
KEEP void two_parts(long steps)
{
    unsigned long x = sink;
    for (long i = 0; i < steps; i++)
        x = x * x * x + 1;
    if (sink != 1) {
        complain();
        for (long i = 0; i < steps; i++)
            x = x * x * x + 3;
    }
    sink = x;
}

static void *worker(void *name)
{
    pthread_setname_np(pthread_self(), name);
    spin(20000000);
    return NULL;
}

static void family(void)
{
    pthread_t thread;
    if (fork() == 0) {
        rarely();
        _exit(0);
    }
    pthread_create(&thread, NULL, worker, "worker");
    pthread_join(thread, NULL);
    wait(NULL);
}

int main(int argc, char **argv)
{
    const char *shape = argc > 1 ? argv[1] : "";
    if (strcmp(shape, "deep") == 0) {
        descend(atoi(argv[2]));
    } else if (strcmp(shape, "parts") == 0) {
        two_parts(argc * 10000000L);
    } else if (strcmp(shape, "family") == 0) {
        family();
    } else {
        rarely();
        often();
        hardly();
    }
    printf("%lu\n", sink);
    return 0;
}
