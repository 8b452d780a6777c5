// handover main|other: that thread works for 300 ms. Then the other one calls exec, and so takes
// the main thread's number. The new program works for 200 ms, and sleeps for as long.
#include "spin.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static char *program;

static void *run_again(void *work)
{
    spin(work ? 300 : 0);
    CHECK(execl(program, program, NULL) == 0);
    return NULL;
}

static FUNCTION void finish(void)
{
    spin(200);
    usleep(200000);
    NOT_A_TAIL_CALL;
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        finish();
        return 0;
    }
    program = argv[0];
    bool works = strcmp(argv[1], "main") == 0;
    spin(works ? 300 : 0);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run_again, works ? NULL : program) == 0);
    pthread_join(thread, NULL);
}
