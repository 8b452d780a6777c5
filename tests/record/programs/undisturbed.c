// Fails if being sampled makes a system call fail, or costs it a signal or a child's status.
#include "spin.h"

#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t handled;

static void count(int number)
{
    handled += number == SIGUSR1;
}

int main(void)
{
    int poller = epoll_create1(0);
    struct epoll_event event;
    sigset_t none;
    sigemptyset(&none);
    signal(SIGUSR1, count);
    int raised = 0;
    FOR_MILLISECONDS(300)
    {
        CHECK(sigtimedwait(&none, NULL, &(struct timespec){0, 1000}) < 0 && errno == EAGAIN);
        CHECK(epoll_wait(poller, &event, 1, 0) == 0);
        for (int i = 0; i < 20; i++, raised++)
            raise(SIGUSR1);
    }
    CHECK(handled == raised);
    for (int i = 0; i < 8; i++) {
        if (fork() == 0) {
            spin(15);
            _exit(i);
        }
        int status = 0;
        CHECK(waitpid(-1, &status, WUNTRACED) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == i);
    }
    return 0;
}
