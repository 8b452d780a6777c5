// trace_calls calls|clock|locks COUNT: makes that many calls, and prints the nanoseconds of
// processor time that they took in its own thread.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static volatile long sink;

// Long enough for uftrace to patch.
__attribute__((noipa)) void leaf(long value)
{
    sink = value * 3 + 1;
}

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void *idle(void *unused)
{
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    // The C library takes short cuts until there has been a second thread.
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    long count = strtol(argv[2], NULL, 10);
    long start = now();
    if (strcmp(argv[1], "calls") == 0) {
        for (long i = 0; i < count; i++)
            leaf(i);
    } else if (strcmp(argv[1], "clock") == 0) {
        for (long i = 0; i < count; i++)
            sink = (long)__builtin_ia32_rdtsc();
    } else {
        for (long i = 0; i < count; i += 2) {
            pthread_mutex_lock(&lock);
            pthread_mutex_unlock(&lock);
        }
    }
    printf("%ld\n", now() - start);
    return 0;
}
