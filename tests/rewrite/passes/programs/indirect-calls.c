#include "check.h"

typedef int Operation(int);

FUNCTION int common(int x)
{
    return x + 0x111;
}

FUNCTION int rare(int x)
{
    return x * 0x222;
}

FUNCTION int through_register(int x, Operation *operation)
{
    return operation(x) + 1;
}

FUNCTION int through_memory(int x, Operation **operation)
{
    return (*operation)(x) + 2;
}

FUNCTION int as_tail_call(int x, Operation *operation)
{
    return operation(x + 3);
}

// With an argument, it calls targets that training never saw, one of them in another file.
int main(int argc, char **argv)
{
    Operation *operations[] = {common, rare, abs};
    long sum = 0;
    (void)argv;
    for (int i = 0; i < 30000; i++) {
        Operation **operation = &operations[argc > 1 ? i % 3 : 0];
        sum += through_register(i, *operation) + through_memory(i, operation) +
               as_tail_call(i, *operation);
    }
    printf("%ld\n", sum);
}
