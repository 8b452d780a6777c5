#include "check.h"
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    HAS_RESTORER = 0x04000000
};

struct kernel_action {
    void (*handler)(int);
    unsigned long flags;
    void (*restorer)(void);
    unsigned long mask;
};

void restorer(void);
static volatile int received;

FUNCTION void handler(int number)
{
    received += number;
}

FUNCTION void check_restorer(int number)
{
    struct kernel_action action;
    CHECK(syscall(SYS_rt_sigaction, number, NULL, &action, 8) == 0);
    CHECK(memcmp((void *)action.restorer, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 9) == 0);
    received = 0;
    raise(number);
    CHECK(received == number);
}

int main(void)
{
    struct kernel_action action = {handler, HAS_RESTORER, restorer, 0};
    CHECK(syscall(SYS_rt_sigaction, SIGUSR1, &action, NULL, 8) == 0);
    check_restorer(SIGUSR1);
    signal(SIGUSR2, handler);
    check_restorer(SIGUSR2);
    puts("ok");
}
