// Four workers each call `tick` 1000 times: threads, or processes made by -DFORK=FUNCTION.
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

FUNCTION long tick(long x)
{
    return OPAQUE(x) + 1;
}

FUNCTION void *work(void *unused)
{
    for (long i = 0; i < 1000; i++)
        CHECK(tick(i) > i);
    return unused;
}

#ifdef FORK
FUNCTION int wrapper(void)
{
    return fork();
}
#endif

int main(void)
{
#ifdef FORK
    for (int i = 0; i < 4; i++)
        if (FORK() == 0)
            _exit(work(NULL) != NULL);
    while (wait(NULL) > 0)
        continue;
#else
    // As the C library lays stacks out, but with nothing else between them.
    static _Alignas(4096) char stacks[4][(1 << 20) + 4096];
    pthread_t threads[4];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    for (int i = 0; i < 4; i++) {
        pthread_attr_setstack(&attributes, stacks[i], sizeof *stacks);
        CHECK(pthread_create(&threads[i], &attributes, work, NULL) == 0);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
#endif
}
