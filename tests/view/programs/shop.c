// Three parts of the time go to `heavy` and one to `light`, each in a thread of its own. A Fortran
// routine takes about as long as `light`. The argument scales all of the work.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

void smooth_(const int *rounds);

static long rounds;
static volatile unsigned long sink;

__attribute__((noipa)) static unsigned long heavy(unsigned long value)
{
    for (int row = 0; row < 30; row++) {
        for (int column = 0; column < 1000; column++) {
            value = value * value + 1;  // </script><b>the hot line</b>
        }
        sink = value;
    }
    return value;
}

__attribute__((noipa)) static unsigned long light(unsigned long value)
{
    for (int i = 0; i < 10000; i++)
        value = value * value + 3;
    return value;
}

__attribute__((noipa)) static void *worker(void *unused)
{
    for (long i = 0; i < rounds; i++)
        sink = light(i);
    return unused;
}

__attribute__((noipa)) static void serve(void)
{
    for (long i = 0; i < rounds; i++)
        sink = heavy(i);
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? atol(argv[1]) : 1000;
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_setname_np(thread, "helper");
    serve();
    pthread_join(thread, NULL);
    smooth_(&(int){(int)rounds});
    puts("done");
    return 0;
}
