#include "check.h"

#include <dlfcn.h>

typedef int Operation(int);

FUNCTION int common(int x)
{
    return x + 0x111;
}

FUNCTION int rare(int x)
{
    return x * 0x222;
}

FUNCTION long dispatch(Operation **operations, int kinds)
{
    long sum = 0;
    for (int i = 0; i < 30000; i++)
        sum += operations[i % kinds](i);
    return sum;
}

// With an argument, it calls targets that training never saw, one of them in another file.
int main(int argc, char **argv)
{
    Operation *operations[] = {common, rare, dlsym(RTLD_DEFAULT, "abs")};
    (void)argv;
    printf("%ld\n", dispatch(operations, argc > 1 ? 3 : 1));
}
