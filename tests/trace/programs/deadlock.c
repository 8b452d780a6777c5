// Two threads take two locks in opposite orders, until the third gives up.
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t right = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both_hold;

static void *take_both(void *first)
{
    pthread_mutex_lock(first);
    pthread_barrier_wait(&both_hold);
    pthread_mutex_lock(first == &left ? &right : &left);
    return NULL;
}

static int is_awaited(pthread_mutex_t *mutex)
{
    return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) == 2;
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&both_hold, NULL, 2);
    pthread_create(&thread, NULL, take_both, &left);
    pthread_create(&thread, NULL, take_both, &right);
    while (!is_awaited(&left) || !is_awaited(&right))
        usleep(1000);
    usleep(100000);
    return 0;
}
