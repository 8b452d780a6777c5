/* Compiles as C89 and as C++. Two processes take turns, so their marks have one right order. */
#include <errno.h>
#include <hone/trace.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void take_turns(void)
{
    int there[2];
    int back[2];
    int i;
    char token = 0;
    pid_t child = pipe(there) || pipe(back) ? -1 : fork();
    for (i = 0; i < 100; i++) {
        if (child == 0 && read(there[0], &token, 1) != 1)
            break;
        hone_trace_counter("turn", 2 * i + (child == 0));
        if (write(child ? there[1] : back[1], &token, 1) != 1 ||
            (child && read(back[0], &token, 1) != 1))
            break;
    }
    if (child == 0)
        _exit(0);
    wait(NULL);
}

int main(void)
{
    char name[] = "a \"name\"\n";
    errno = EDOM;
    hone_trace_mark(name);
    name[0] = 'b';
    hone_trace_mark(name);
    hone_trace_begin("first");
    hone_trace_begin("second");
    hone_trace_end("first");
    hone_trace_counter("level", -5);
    hone_trace_end("second");
    hone_trace_pause();
    hone_trace_mark("unseen");
    hone_trace_resume();
    hone_trace_begin("open");
    printf("%d\n", errno);
    fflush(stdout);
    take_turns();
    return 0;
}
