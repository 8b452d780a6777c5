// Calls that a wrapper could turn into a hang or a crash.
#include "check.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

static pthread_mutex_t robust;

static void *end_holding(void *unused)
{
    CHECK(pthread_mutex_lock(&robust) == 0);
    return unused;
}

int main(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &attributes);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, end_holding, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(pthread_mutex_lock(&robust) == EOWNERDEAD);
    CHECK(pthread_mutex_unlock(&robust) == 0);
    CHECK(pthread_mutex_lock(&robust) == ENOTRECOVERABLE);
    CHECK(pthread_mutex_lock(&robust) == ENOTRECOVERABLE);

    int status = 1;
    CHECK(posix_spawnp(NULL, "true", NULL, NULL, (char *[]){"true", NULL}, (char *[]){NULL}) == 0);
    CHECK(wait(&status) > 0 && status == 0);

#ifdef __GLIBC__
    FILE *volatile no_stream = NULL;
    volatile size_t no_bytes = 0;
    CHECK(fwrite("", 1, no_bytes, no_stream) == 0);
#endif
    return 0;
}
