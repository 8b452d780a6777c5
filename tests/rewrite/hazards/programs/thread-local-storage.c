#include "check.h"
#include <pthread.h>

long bump(long step);
extern __thread long general;

FUNCTION void *worker(void *argument)
{
    long step = (long)argument;
    for (long i = 1; i <= 1000; i++)
        CHECK(bump(step) == 2100 + i * step * (2 + step % 2));
    CHECK(general == 100 + 1000 * step);
    return NULL;
}

int main(void)
{
    pthread_t threads[4];
    for (long i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, worker, (void *)i) == 0);
    worker((void *)7);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    puts("ok");
}
