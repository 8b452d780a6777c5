#include "check.h"

static volatile int constructed, resolved_early;

__attribute__((constructor)) static void construct(void)
{
    constructed = 1;
}

static FUNCTION int chosen(int x)
{
    return x * 1000 + resolved_early;
}

static FUNCTION int (*resolve(void))(int)
{
    if (!constructed)
        resolved_early = 1;
    return chosen;
}

int indirect(int) __attribute__((ifunc("resolve")));
