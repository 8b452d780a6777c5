#include "check.h"

int seen;

FUNCTION void on_error(void)
{
    abort();
}

FUNCTION __attribute__((visibility("hidden"))) int checked(int x)
{
    if (x < 0)
        on_error();
    seen += x;
    return x;
}

int sum_from(int first)
{
    int sum = 0;
    for (int i = first; i < 1000; i++)
        sum += checked(i);
    return sum;
}
