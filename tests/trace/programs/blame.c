// One wait that spans two holders, calls through a function that gets muted, and a crash.
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static volatile long sink;

static FUNCTION void *holds_long(void *unused)
{
    pthread_mutex_lock(&gate);
    usleep(600000);
    pthread_mutex_unlock(&gate);
    return unused;
}

static FUNCTION void *suffers(void *unused)
{
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    return unused;
}

static FUNCTION void holds_briefly(void)
{
    pthread_t threads[2];
    pthread_mutex_lock(&gate);
    pthread_create(&threads[0], NULL, holds_long, NULL);
    usleep(300000);
    pthread_create(&threads[1], NULL, suffers, NULL);
    usleep(150000);
    pthread_mutex_unlock(&gate);
    CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0);
}

static FUNCTION void rare(void)
{
    sink++;
}

static FUNCTION void frequent(long i)
{
    if (i % 1000000 == 999999)
        rare();
    sink += i;
}

static FUNCTION void phase(void)
{
    for (long i = 0; i < 12000000; i++)
        frequent(i);
    rare();
    sink++;
}

int main(int count, char **words)
{
    CHECK(count == 2);
    if (strcmp(words[1], "calls") == 0)
        phase();
    else
        holds_briefly();
    return strcmp(words[1], "crash") == 0 ? raise(SIGSEGV) : 0;
}
