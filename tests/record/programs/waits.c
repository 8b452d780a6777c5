// Runs and waits in known ways, and prints how many microseconds each took.
#include "spin.h"

#include <alloca.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];
static char message[1 << 20];

static long microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static FUNCTION void works(void)
{
    spin(300);
    NOT_A_TAIL_CALL;
}

// The size of this frame is in no table, and nothing below it saves the frame pointer.
static FUNCTION void sleeps(void)
{
    char *room = alloca(OPAQUE(5000));
    memset(room, 0, 5000);
    CHECK(nanosleep(&(struct timespec){0, 400000000}, NULL) == 0 && !OPAQUE(room)[7]);
}

static FUNCTION void naps(void)
{
    for (int i = 0; i < 800; i++)
        CHECK(usleep(300) == 0);
}

static FUNCTION void locks(void)
{
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    NOT_A_TAIL_CALL;
}

// Stopping the thread would cut the first short, and fail the second.
static FUNCTION void writes(void)
{
    struct epoll_event event;
    CHECK(write(ends[1], message, sizeof message) == sizeof message);
    CHECK(epoll_wait(epoll_create(1), &event, 1, 100) == 0);
}

static void *helper(void *barrier)
{
    pthread_mutex_lock(&gate);
    pthread_barrier_wait(barrier);
    usleep(300000);
    pthread_mutex_unlock(&gate);
    usleep(200000);
    for (long left = sizeof message; left > 0;)
        left -= read(ends[0], message, (size_t)left);
    return NULL;
}

static FUNCTION void *idles(void *unused)
{
    for (;;)
        pause();
    return unused;
}

#define TIMED(function) \
    do { \
        long start = microseconds(); \
        function(); \
        printf("\"" #function "\": %ld, ", microseconds() - start); \
    } while (0)

int main(int count, char **words)
{
    pthread_t thread;
    pthread_barrier_t barrier;
    for (int i = 0; count > 1 && i < atoi(words[1]); i++)
        CHECK(pthread_create(&thread, NULL, idles, NULL) == 0);
    if (count > 2) {
        CHECK(fclose(fopen("ready", "w")) == 0);
        idles(NULL);
    }
    CHECK(pipe(ends) == 0 && pthread_barrier_init(&barrier, NULL, 2) == 0);
    pthread_create(&thread, NULL, helper, &barrier);
    pthread_barrier_wait(&barrier);
    printf("{");
    TIMED(locks);
    TIMED(writes);
    TIMED(works);
    TIMED(sleeps);
    TIMED(naps);
    printf("\"pid\": %d}\n", getpid());
}
