// Preloaded into hone. Each child that it forks takes 4 MB more than the last before it executes.
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

static size_t bytes;

static void count(void)
{
    bytes += 4 << 20;
}

static void swell(void)
{
    if (mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
             0) == MAP_FAILED)
        abort();
}

__attribute__((constructor)) static void start(void)
{
    unsetenv("LD_PRELOAD");
    pthread_atfork(count, NULL, swell);
}
