// Two processes with three threads each compute, wait, write and allocate, as the seed decides.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP __attribute__((noipa)) static void

void smooth_(const int *rounds);

static pthread_mutex_t gates[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static _Thread_local unsigned seed;
static _Thread_local volatile unsigned long sink;
static _Thread_local void *volatile kept;

static unsigned pick(unsigned count)
{
    return (unsigned)rand_r(&seed) % count;
}

static inline __attribute__((always_inline)) void stir(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink = sink * 3 + i;
}

STEP grinds(void)
{
    for (unsigned rows = pick(40); rows; rows--)
        stir(20000);
}

STEP holds(void)
{
    pthread_mutex_t *gate = &gates[pick(2)];
    pthread_mutex_lock(gate);
    pick(2) ? grinds() : (void)usleep(pick(4000));
    pthread_mutex_unlock(gate);
}

STEP writes(void)
{
    static const char text[4096];
    int fd = open(pick(3) ? "/dev/null" : "/dev/full", O_WRONLY);
    sink = write(fd, text, pick(sizeof text));
    close(fd);
}

STEP allocates(void)
{
    if (pick(2))
        free(kept);
    kept = malloc(pick(5000));
}

STEP wanders(int depth)
{
    for (int steps = 2; steps; steps--) {
        unsigned way = pick(depth ? 9 : 5);
        if (way == 0)
            smooth_(&(int){(int)pick(40)});
        else if (way < 5)
            (void (*[])(void)){grinds, holds, writes, allocates}[way - 1]();
        else
            wanders(depth - 1);
        stir(pick(50000));
    }
}

static void *work(void *number)
{
    char name[16];
    seed = (unsigned)(size_t)number;
    snprintf(name, sizeof name, "walker-%u", seed % 10);
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 12; i++)
        wanders(4);
    return NULL;
}

int main(int argc, char **argv)
{
    size_t first = (argc > 1 ? strtoul(argv[1], NULL, 10) : 0) * 10 + (fork() ? 0 : 5);
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, (void *)(first + 1 + i));
    work((void *)first);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    wait(NULL);
    return 0;
}
