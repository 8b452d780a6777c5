#include "check.h"

__attribute__((no_split_stack)) FUNCTION long plain(long x)
{
    return x * 1000 % 7;
}

// Needs more than the usual 8 MB of stack, so it only works if new segments are added.
FUNCTION long descend(long depth)
{
    volatile char frame[4096];
    frame[depth % 4096] = 1;
    return depth ? descend(depth - 1) + frame[depth % 4096] : plain(7);
}

int main(void)
{
    CHECK(descend(3000) == 3000);
    puts("ok");
}
