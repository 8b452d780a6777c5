// Four threads that call, lock and write, for a long trace: busy_threads ROUNDS
//
// A round of one thread is 101 calls and one use of a lock.
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define TRACED __attribute__((noipa)) static

enum {
    THREADS = 4
};

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static __thread volatile unsigned long state = 1;
static long rounds;
static int journal;

TRACED void mix(unsigned steps)
{
    while (steps--)
        state = state * 6364136223846793005 + 1;
}

TRACED void parse_field(void)
{
    mix(state >> 60);
    mix(4);
    state++;
}

TRACED void parse_record(void)
{
    for (int i = 0; i < 32; i++)
        parse_field();
}

TRACED void commit(long round)
{
    pthread_mutex_lock(&ledger);
    mix(round % 512 ? 100 : 2000000);
    if (round % 64 == 0)
        state += (unsigned long)write(journal, &round, sizeof round);
    pthread_mutex_unlock(&ledger);
    state++;
}

TRACED void handle_request(long round)
{
    parse_record();
    commit(round);
    mix(200);
    state++;
}

TRACED void *serve(void *unused)
{
    for (long round = 0; round < rounds; round++)
        handle_request(round);
    return unused;
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? atol(argv[1]) : 0;
    journal = open("/dev/null", O_WRONLY);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, serve, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
