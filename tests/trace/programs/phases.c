// Makes many short calls, with a numbered counter among them, and one long call.
#include <hone/trace.h>
#include <stdio.h>
#include <unistd.h>

static volatile long sink;

__attribute__((noipa)) void brief(long value)
{
    sink = value;
}

__attribute__((noipa)) void lengthy(void)
{
    usleep(300000);
    sink++;
}

__attribute__((noipa)) void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    for (long i = 0; !depth && i < 100000; i++) {
        brief(i);
        if (i % 1000 == 999)
            hone_trace_counter("step", i);
    }
    sink++;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        lengthy();
    descend(200);
    puts("done");
    return 0;
}
