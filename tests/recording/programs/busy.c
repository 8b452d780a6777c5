// Spends a fifth of a second of CPU time in a small callee.
#include "check.h"

#include <time.h>

FUNCTION long step(long state)
{
    return state * 5 + 1;
}

FUNCTION long idle(long state)
{
    return printf("%ld\n", state);
}

FUNCTION long spin(long state)
{
    for (long i = 0; i < 1000000; i++)
        state = step(state) & 0xffff;
    return state;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        return (int)idle(1);
    long state = spin(1);
    while (argc > 1 && clock() < CLOCKS_PER_SEC / 5)
        CHECK(spin(OPAQUE(1L)) == state);
    printf("%ld\n", state);
}
