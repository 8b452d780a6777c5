// Each mode has one thing that a page could get wrong.
#include <fcntl.h>
#include <hone/trace.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STEP __attribute__((noipa)) static

static volatile unsigned long sink;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

STEP void often(unsigned long value)
{
    for (int i = 0; i < 40; i++)
        value = value * value + 1;
    sink = value;
}

static inline __attribute__((always_inline)) void folded(unsigned long calls)
{
    for (unsigned long i = 0; i < calls; i++)
        often(i);
}

// The long way is never taken.
STEP void forks(unsigned long value, unsigned long never)
{
    for (int i = 0; i < 30000000; i++) {
        if (__builtin_expect(value != never, 0))
            value += 3;
        else
            sink = value / (never + 7) / (value + 1) % 13;
        __asm__ volatile("" : "+r"(value));
    }
}

STEP void *holds_long(void *unused)
{
    pthread_mutex_lock(&gate);
    usleep(600000);
    pthread_mutex_unlock(&gate);
    return unused;
}

STEP void *suffers(void *unused)
{
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    return unused;
}

STEP void *does_nothing(void *unused)
{
    return unused;
}

STEP void holds_briefly(void)
{
    pthread_t threads[3];
    pthread_mutex_lock(&gate);
    pthread_create(&threads[0], NULL, holds_long, NULL);
    usleep(300000);
    pthread_create(&threads[1], NULL, suffers, NULL);
    pthread_create(&threads[2], NULL, does_nothing, NULL);
    usleep(100000);
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "trace") == 0) {
        hone_trace_counter("backlog", 4711);
        holds_briefly();
        hone_trace_mark("all joined");
        sink = open("/no/such/file", O_RDONLY);
        raise(SIGSEGV);
    }
    // One run of `often` can take twice as long as the next, so "brief" differs by far more.
    folded(argc > 1 && strcmp(argv[1], "brief") == 0 ? 40000 : 2000000);
    forks(1, 0);
    return 0;
}
