// Spends three quarters of its time in heavy and one in light. Both wait on the same chain of
// multiplications, which no alignment changes, and they take turns of uneven length, so that
// neither load nor the period of the sampler favours one.
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline, noclone))

static inline __attribute__((always_inline)) unsigned long stir(unsigned long x)
{
    return x * x * x + 1;  // stir
}

// Each hot loop is one line, so that one line has all its cost.
// clang-format off
KEEP unsigned long heavy(unsigned long x, int parts, long steps)
{
    for (int part = 0; part < parts; part++) {  // outer
        for (long i = 0; i < steps; i++) x = x * x * x + 1;  // heavy
        x ^= (unsigned long)part;
    }
    return x;
}

KEEP unsigned long light(unsigned long x, long steps)
{
    for (long i = 0; i < steps; i++) x = stir(x);  // light
    return x;
}
// clang-format on

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? atoi(argv[1]) : 1500;
    int parts = argc > 2 ? atoi(argv[2]) : 3;
    unsigned long x = 1;
    for (int round = 0; round < rounds; round++) {  // rounds
        long steps = 10000 + rand() % 20000;
        x = heavy(x, parts, steps);  // call heavy
        x = light(x, steps);         // call light
    }
    printf("%lu\n", x);
    return 0;
}
