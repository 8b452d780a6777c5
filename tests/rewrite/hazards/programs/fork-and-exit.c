#include "check.h"
#include <sys/wait.h>
#include <unistd.h>

FUNCTION int after_fork(int x)
{
    return x * 1000 % 97;
}

FUNCTION int after_vfork(int x)
{
    return x * 2000 % 97;
}

FUNCTION int after_exec(int x)
{
    return x * 3000 % 97;
}

FUNCTION int status_of(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        _exit(after_exec(argc));

    pid_t child = fork();
    if (child == 0)
        _exit(after_fork(argc));
    CHECK(status_of(child) == 1000 % 97);

    child = vfork();
    if (child == 0)
        _exit(after_vfork(argc));
    CHECK(status_of(child) == 2000 % 97);

    child = vfork();
    if (child == 0)
        _exit(execl(argv[0], argv[0], "again", NULL));
    CHECK(status_of(child) == 6000 % 97);

    CHECK(write(1, "ok\n", 3) == 3);
    _exit(0);
}
