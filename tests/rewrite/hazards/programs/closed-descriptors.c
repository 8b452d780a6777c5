#include "check.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

FUNCTION int after_closing(int x)
{
    return x * 1000 + 1;
}

// The test compares this with what the original prints.
FUNCTION void print_inheritance(void)
{
    printf("errno %d\n", errno);
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        if (fcntl(descriptor, F_GETFD) >= 0)
            printf("descriptor %d\n", descriptor);
    sigset_t blocked;
    sigprocmask(SIG_SETMASK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("signal %d: %d %d\n", number, action.sa_handler == SIG_DFL,
               sigismember(&blocked, number));
    }
    printf("umask %o\n", umask(0777));
    fflush(stdout);
}

int main(void)
{
    print_inheritance();
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        close(descriptor);
    CHECK(chdir("/") == 0);
    CHECK(open("/dev/null", O_RDONLY) == 0);
    for (int i = 0; i < 20; i++)
        CHECK(after_closing(i) == i * 1000 + 1);
}
