#include "check.h"
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static int ends[2];
static _Atomic int status = -1;

FUNCTION void *blocks(void *unused)
{
    char byte;
    status = open("/proc/thread-self/stat", O_RDONLY);
    CHECK(status >= 0 && read(ends[0], &byte, 1) < 0);
    return unused;
}

int main(void)
{
    pthread_t thread;
    void *result;
    char text[256] = "";
    alarm(10);
    CHECK(pipe(ends) == 0 && pthread_create(&thread, NULL, blocks, NULL) == 0);
    while (status < 0 || pread(status, text, sizeof text - 1, 0) < 0 || !strstr(text, ") S "))
        sched_yield();
    CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
    CHECK(result == PTHREAD_CANCELED);
    puts("ok");
}
