// execs ROUNDS: runs itself again that many times, from its main thread and from another by turns,
// while more threads are busy.
#include "spin.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *program;
static int rounds;

static void *keep_busy(void *unused)
{
    for (;;)
        spin(1000);
    return unused;
}

static void *run_again(void *unused)
{
    char left[16];
    snprintf(left, sizeof left, "%d", rounds - 1);
    spin(8);
    CHECK(execl(program, program, left, NULL) == 0);
    return unused;
}

static FUNCTION void finish(void)
{
    spin(200);
    NOT_A_TAIL_CALL;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    program = argv[0];
    rounds = atoi(argv[1]);
    if (!rounds) {
        finish();
        return 0;
    }
    pthread_t thread;
    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&thread, NULL, keep_busy, NULL) == 0);
    if (rounds % 2) {
        CHECK(pthread_create(&thread, NULL, run_again, NULL) == 0);
        keep_busy(NULL);
    }
    run_again(NULL);
}
