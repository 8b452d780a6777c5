int plugin_small(int value)
{
    return value + 1;
}

int plugin_large(int value)
{
    volatile int sum = 0;
#pragma GCC unroll 40
    for (int i = 0; i < 40; i++)
        sum += value * i;
    return sum;
}
