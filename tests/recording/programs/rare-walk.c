// Spends a fifth of a second of CPU time in small callees. Given an argument, two of them count the
// stack's frames at the end: one by a call, and one by a tail call.
#include "check.h"

#include <execinfo.h>
#include <time.h>

FUNCTION long count_frames(long state)
{
    void *frames[16];
    printf("%d\n", backtrace(frames, 16));
    return OPAQUE(state);
}

// By a pointer, so that no estimate of counts leads to the walk.
FUNCTION long report(long state)
{
    return OPAQUE(&count_frames)(state) - 1;
}

FUNCTION long step(long state)
{
    return state * 5 + 1;
}

FUNCTION long calling(long state)
{
    return state < 0 ? report(state) + 1 : state + 3;
}

FUNCTION long jumping(long state)
{
    return state < 0 ? report(state) : state + 7;
}

FUNCTION long outer(long state)
{
    return jumping(state) + 1;
}

FUNCTION long spin(long state, long turns)
{
    for (long i = 0; i < turns; i++)
        state = step(outer(calling(state))) & 0xffff;
    return state;
}

int main(int argc, char **argv)
{
    (void)argv;
    long state = spin(1, OPAQUE(1000000L));
    while (clock() < CLOCKS_PER_SEC / 5)
        CHECK(spin(OPAQUE(1L), OPAQUE(1000000L)) == state);
    printf("%ld\n", spin(argc > 1 ? -100 : 1, OPAQUE(1L)));
}
