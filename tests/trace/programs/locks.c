// `hog` holds one lock while others wait for it. Around that, every other kind of waiting is used.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    WAITERS = 3
};

static pthread_mutex_t planted = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t nested = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t start;
static sem_t arrivals;
static int done;

static int is_awaited(void)
{
    return __atomic_load_n(&planted.__data.__lock, __ATOMIC_RELAXED) == 2;
}

__attribute__((noipa)) static void *hog(void *unused)
{
    pthread_setname_np(pthread_self(), "hog");
    // This is free only once `main` waits for the condition.
    pthread_mutex_lock(&guard);
    pthread_mutex_unlock(&guard);
    pthread_mutex_lock(&planted);  // the planted hold
    pthread_barrier_wait(&start);
    for (int i = 0; i < WAITERS; i++)
        sem_wait(&arrivals);
    while (!is_awaited())
        usleep(1000);
    usleep(200000);
    pthread_mutex_unlock(&planted);
    pthread_mutex_lock(&guard);
    done = 1;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&guard);
    return unused;
}

__attribute__((noipa)) static void *waiter(void *unused)
{
    pthread_barrier_wait(&start);
    pthread_rwlock_rdlock(&table);
    pthread_rwlock_unlock(&table);
    sem_post(&arrivals);
    pthread_mutex_lock(&planted);
    pthread_mutex_unlock(&planted);
    return unused;
}

int main(void)
{
    pthread_t threads[1 + WAITERS];
    pthread_barrier_init(&start, NULL, 1 + WAITERS);
    sem_init(&arrivals, 0, 0);
    pthread_mutex_lock(&guard);
    for (int i = 0; i <= WAITERS; i++)
        pthread_create(&threads[i], NULL, i ? waiter : hog, NULL);
    while (!done)
        pthread_cond_wait(&finished, &guard);
    pthread_mutex_unlock(&guard);
    for (int i = 0; i <= WAITERS; i++)
        pthread_join(threads[i], NULL);

    for (int i = 0; i < 1000; i++)
        pthread_mutex_lock(&nested);
    for (int i = 0; i < 1000; i++)
        pthread_mutex_unlock(&nested);
    printf("%d", pthread_mutex_unlock(&checked));
    printf(" %d", pthread_mutex_lock(&checked));
    printf(" %d", pthread_mutex_lock(&checked));
    printf(" %d", pthread_mutex_trylock(&checked));
    printf(" %d", pthread_rwlock_wrlock(&table));
    printf(" %d", pthread_rwlock_rdlock(&table));
    printf(" %d", pthread_mutex_timedlock(&planted, &(struct timespec){0, 0}));
    printf(" %d\n", pthread_mutex_timedlock(&planted, &(struct timespec){0, 0}));
    return 0;
}
