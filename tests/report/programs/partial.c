// GCC splits both functions after their first test. It inlines the part of `rejoined` back into its
// head, and the head of `parted` into its callers. Given an argument, both call themselves once.
#include <stdio.h>
#include <time.h>

static volatile unsigned sink;

#define GROW printf("%s", sink ? "" : "zero")

unsigned rejoined(unsigned value, int depth)
{
    if (__builtin_expect(value == 0, 1))
        return 1;
    if (depth)
        return rejoined(value, depth - 1) * sink + 1;
    for (int i = 0; i < 100000; i++)  // loop
        sink += value;                // body
    GROW, GROW, GROW;
    return value;
}

static unsigned parted(unsigned value, int depth)
{
    if (__builtin_expect(value == 0, 1))
        return 1;
    if (depth)
        return parted(value, depth - 1) * sink + 1;
    for (int i = 0; i < 100000; i++)
        sink -= value;
    GROW, GROW, GROW;
    return value;
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned (*volatile call)(unsigned, int) = rejoined;
    for (unsigned turn = 0; clock() < CLOCKS_PER_SEC / 4; turn++)
        sink = call(turn, argc - 1) + parted(turn, argc - 1) + parted(turn & 3, argc - 1);
}
