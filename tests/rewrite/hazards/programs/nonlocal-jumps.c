#include "check.h"

static void *place[5];

FUNCTION void give_up_on_thirds(int n)
{
    if (n % 3 == 0)
        __builtin_longjmp(place, 1);
}

FUNCTION int resumes(int n)
{
    if (__builtin_setjmp(place))
        return -n;
    give_up_on_thirds(n);
    return n;
}

FUNCTION int left_by_goto(int n)
{
    __label__ out;
    int steps = 0;
    __attribute__((noinline)) void step(void)
    {
        if (++steps > n % 4)
            goto out;
    }
    for (int i = 0; i < 8; i++)
        step();
    abort();
out:
    return steps;
}

int main(void)
{
    for (int n = 0; n < 20000; n++)
        CHECK(resumes(n) == (n % 3 ? n : -n) && left_by_goto(n) == n % 4 + 1);
    puts("ok");
}
