#include "check.h"

FUNCTION int callback(int x)
{
    return x * 1000 + 1;
}

FUNCTION int apply(int (*function)(int), int x)
{
    return function(x) + function(x + 1);
}

FUNCTION int tail_call(int (*function)(int), int x)
{
    return function(x);
}

int main(void)
{
    for (int i = 0; i < 20; i++) {
        CHECK(apply(OPAQUE(&callback), i) == 2000 * i + 1002);
        CHECK(tail_call(OPAQUE(&callback), i) == 1000 * i + 1);
    }
    puts("ok");
}
