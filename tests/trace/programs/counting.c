// counting THREADS ROUNDS: each round calls `outer` once and `inner` twice, and takes a lock once.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t total_lock = PTHREAD_MUTEX_INITIALIZER;
static long rounds, total;

__attribute__((noipa)) long inner(long value)
{
    return value * 3 + 1;
}

__attribute__((noipa)) long outer(long value)
{
    return inner(value) ^ inner(value + 1);
}

__attribute__((noipa)) void *worker(void *unused)
{
    for (long i = 0; i < rounds; i++) {
        long value = outer(i);
        pthread_mutex_lock(&total_lock);
        total += value;
        pthread_mutex_unlock(&total_lock);
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[64];
    int count = argc == 3 ? atoi(argv[1]) : 0;
    rounds = count ? atol(argv[2]) : 0;
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, worker, NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", total);
    return 0;
}
