#include "check.h"
#include <pthread.h>
#include <stdatomic.h>

long step(long);

static pthread_t threads[2];
static atomic_int started, stopping;

FUNCTION void *worker(void *unused)
{
    long x = 0, rounds = 0;
    started++;
    do {
        x = step(x);
        rounds++;
    } while (!stopping);
    CHECK(x == rounds / 2 * 4 + rounds % 2);
    return unused;
}

__attribute__((constructor)) FUNCTION void start_threads(void)
{
    CHECK(step(0) == 1);
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, worker, NULL) == 0);
    while (started < 2)
        sched_yield();
}

void stop_threads(void)
{
    stopping = 1;
    for (int i = 0; i < 2; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}
