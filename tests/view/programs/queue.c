// `hog` holds a lock while `starve` waits for it. The argument is the number of calls of `tick`.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t till = PTHREAD_MUTEX_INITIALIZER;
static volatile long ticks;

__attribute__((noipa)) static void tock(void)
{
    ticks += ticks % 7 + 1;
}

__attribute__((noipa)) static void tick(void)
{
    tock();
    tock();
    ticks++;
}

__attribute__((noipa)) static void *starve(void *unused)
{
    pthread_setname_np(pthread_self(), "starved");
    pthread_mutex_lock(&till);
    pthread_mutex_unlock(&till);
    return unused;
}

__attribute__((noipa)) static void hog(pthread_t *thread)
{
    pthread_mutex_lock(&till);
    pthread_create(thread, NULL, starve, NULL);
    // glibc marks a mutex with 2 once a thread waits for it.
    while (__atomic_load_n(&till.__data.__lock, __ATOMIC_RELAXED) != 2)
        usleep(100);
    usleep(30000);
    pthread_mutex_unlock(&till);
    ticks++;
}

int main(int argc, char **argv)
{
    static char block[4096];
    pthread_t thread;
    hog(&thread);
    pthread_join(thread, NULL);
    for (long i = argc > 1 ? atol(argv[1]) : 0; i > 0; i--)
        tick();
    int fd = open("/dev/null", O_WRONLY);
    for (int i = 0; i < 5; i++)
        ticks += write(fd, block, sizeof block);
    return close(fd);
}
