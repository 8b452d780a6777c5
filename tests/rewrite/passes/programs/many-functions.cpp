// Over 64 KB of functions that all run, spread over 3 MB. An argument takes paths that training
// does not.
#include "check.h"

#include <stdexcept>

static volatile long rare, sink;

#define BULK asm volatile(".rept 300; lea 1(%0), %0; .endr" : "+r"(x))

// It lies far from main, which is entered through a pointer.
FUNCTION __attribute__((aligned(1 << 16))) long missed(long x)
{
    return x + sink;
}

struct Guard {
    ~Guard()
    {
        sink = sink + 1;
    }
};

FUNCTION void check(long x)
{
    if (rare && x % 7 == 0)
        throw std::runtime_error("seven");
}

FUNCTION long busy(long x)
{
    Guard guard;
    check(x);
    return rare ? missed(x) : x + 1;
}

template <int N> __attribute__((noinline, aligned(1 << 14))) long once(long x)
{
    BULK;
    static long (*volatile next)(long) = once<N - 1>;
    return 1 + (THROUGH_POINTERS ? next(x) : once<N - 1>(x));
}

template <> long once<0>(long x)
{
    return x;
}

int main(int argc, char **)
{
    rare = argc > 1;
    long sum = once<200>(0);
    for (long i = 0; i < (rare ? 100 : 2000000); i++) {
        try {
            sum += busy(i);
        } catch (const std::exception &error) {
            sum += error.what()[0];
        }
    }
    printf("%ld %ld\n", sum, sink);
}
