// Makes 1000 calls, and then crashes, is killed, or kills its whole process group.
#include <signal.h>
#include <string.h>

static volatile long sink;

__attribute__((noipa)) void step(void)
{
    sink++;
}

__attribute__((noipa)) void die(const char *how)
{
    if (strcmp(how, "crash") == 0)
        *(volatile long *)sink = 0;
    if (strcmp(how, "group") == 0)
        kill(0, SIGKILL);
    raise(SIGKILL);
    sink++;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 1000; i++)
        step();
    die(argv[argc - 1]);
    return 1;
}
