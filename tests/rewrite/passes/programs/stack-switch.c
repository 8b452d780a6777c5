#include "check.h"

void switch_stacks(void **from, void *to);

static void *consumer, *producer;
static volatile long value, switches;

FUNCTION void transfer(void **from, void *to)
{
    switch_stacks(from, to);
    switches++;
}

FUNCTION void produce(void)
{
    for (long i = 0;; i++) {
        value = i;
        transfer(&producer, consumer);
    }
}

FUNCTION long twice(long x)
{
    return 2 * x;
}

int main(void)
{
    static _Alignas(16) void *stack[4096];
    long sum = 0;
    // Six saved registers lie below the return address.
    stack[4094] = produce;
    producer = &stack[4094 - 6];
    for (int i = OPAQUE(0); i < 1000; i++) {
        transfer(&consumer, producer);
        sum += twice(value);
    }
    printf("%ld %ld\n", sum, switches);
}
