// Over 64 KB of functions that are called through pointers, and take no branch: as a compiler
// leaves them when it has a profile. With an argument they all take one, which a copy can spare.
#include "check.h"

#include <utility>

static volatile long detours, sink;

#define BULK asm volatile(".rept 100; lea 1(%0), %0; .endr" : "+r"(x))
#define TEST asm volatile("cmpq $0, %0; jne 1f; incq %1; 1:" : : "m"(detours), "m"(sink) : "cc")

template <int N> __attribute__((noinline)) long straight(long x)
{
    TEST;
    BULK;
    return x + N;
}

// It gains from a copy in either case.
FUNCTION long winding(long x)
{
    asm volatile(".rept 10; test %0, %0; jns 1f; incq %1; 1:; .endr" : : "r"(x), "m"(sink) : "cc");
    return x;
}

template <int... N> static long call_all(std::integer_sequence<int, N...>)
{
    static long (*volatile table[])(long) = {straight<N>...};
    long sum = 0;
    for (int round = 0; round < 1000; round++)
        for (auto function : table)
            sum = function(sum);
    return sum;
}

int main(int argc, char **)
{
    detours = argc > 1;
    long sum = call_all(std::make_integer_sequence<int, 200>());
    long (*volatile last)(long) = winding;
    for (int i = 0; i < 1000; i++)
        sum = last(sum);
    printf("%ld\n", sum);
}
