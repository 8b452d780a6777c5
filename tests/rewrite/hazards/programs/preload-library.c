#include "check.h"

// Weak, so that no compiler assumes that this is the definition which runs.
__attribute__((weak)) FUNCTION int price(int count)
{
    return 1000 * count;
}

FUNCTION int total(int items)
{
    int sum = 0;
    for (int i = 0; i < items; i++)
        sum += price(1);
    return sum;
}
