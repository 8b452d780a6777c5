#include "check.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

enum {
    BLOCK,
    SPIN,
    EXIT
};

static sem_t ready;
static volatile int cleaned, spinning;

static void clean(void *weight)
{
    cleaned += (long)weight;
}

// It is cancelled at whichever instruction it has reached.
FUNCTION void spin(void)
{
    for (unsigned i = 0; OPAQUE(1); i++)
        if (i % 3 == 0)
            spinning = 1;
}

FUNCTION void block(long how)
{
    pthread_cleanup_push(clean, (void *)1);
    sem_post(&ready);
    if (how == EXIT)
        pthread_exit(PTHREAD_CANCELED);
    if (how == SPIN) {
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
        (OPAQUE(&spin))();
    }
    pause();
    pthread_cleanup_pop(0);
}

FUNCTION void *worker(void *how)
{
    pthread_cleanup_push(clean, (void *)10);
    (OPAQUE(&block))((long)how);
    pthread_cleanup_pop(0);
    return NULL;
}

int main(void)
{
    sem_init(&ready, 0, 0);
    for (long how = BLOCK; how <= EXIT; how++) {
        pthread_t thread;
        void *result;
        cleaned = 0;
        CHECK(pthread_create(&thread, NULL, worker, (void *)how) == 0);
        sem_wait(&ready);
        while (how == SPIN && !spinning)
            usleep(100);
        if (how != EXIT)
            pthread_cancel(thread);
        CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
        CHECK(cleaned == 11);
    }
    puts("ok");
}
