#include "scale.h"

#include <stdlib.h>

volatile long factor = 3;

static inline __attribute__((always_inline)) long weigh(const Order *order)
{
    if (order->quantity < 0)
        abort();
    return scale(order->price) + order->quantity;  // MIDDLE
}

#ifdef WITH_UNUSED
// The linker discards it, and leaves its debug information at address 0. It is long enough to
// reach from there over real code.
long unused(long value)
{
    __asm__ volatile(".fill 8192, 1, 0x90");
    return scale(value);
}
#endif

__attribute__((noinline)) long total(const Order *orders, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)  // LOOP
        sum += weigh(&orders[i]);    // OUTERMOST
    return sum;
}
