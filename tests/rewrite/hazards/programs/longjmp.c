#include "check.h"
#include <setjmp.h>
#include <signal.h>

static jmp_buf plain;
static sigjmp_buf from_handler;
static void *builtin[5];

FUNCTION int descend(int depth, int value)
{
    if (depth == 0 && value < 10)
        longjmp(plain, value + 1);
    return depth ? OPAQUE(descend(depth - 1, value)) + 1 : value;
}

FUNCTION int retry(void)
{
    volatile int attempts = 0;
    if (setjmp(plain))
        attempts++;
    return descend(5, attempts);
}

FUNCTION void handler(int number)
{
    siglongjmp(from_handler, number);
}

FUNCTION int recover(void)
{
    if (sigsetjmp(from_handler, 1))
        return 1;
    raise(SIGUSR1);
    return 0;
}

FUNCTION void builtin_jump(void)
{
    __builtin_longjmp(builtin, 1);
}

// It stores the address of one of its own labels, and another function jumps there.
FUNCTION int builtin_target(int x)
{
    if (__builtin_setjmp(builtin))
        return x + 1;
    (OPAQUE(&builtin_jump))();
    return 0;
}

int main(void)
{
    signal(SIGUSR1, handler);
    for (int i = 0; i < 10; i++)
        CHECK(retry() == 15 && recover() == 1 && builtin_target(i) == i + 1);
    puts("ok");
}
