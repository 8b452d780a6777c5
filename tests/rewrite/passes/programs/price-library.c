#include "check.h"

FUNCTION int price(int x)
{
    return x + 10;
}

FUNCTION int total(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += price(i);
    return sum;
}
