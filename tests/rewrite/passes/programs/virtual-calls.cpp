#include "check.h"

struct Step {
    virtual long forward(long) const = 0;
    virtual long back(long) const = 0;
};

long taken;

struct Stride : Step {
    long forward(long x) const override
    {
        return x + ++taken;
    }
    long back(long x) const override
    {
        return x - taken;
    }
};

FUNCTION long twice(long x)
{
    return 2 * x;
}

FUNCTION long thrice(long x)
{
    return 3 * x;
}

long (*volatile scales[])(long) = {twice, thrice};

int main()
{
    Stride stride;
    const Step *step = OPAQUE((const Step *)&stride);
    long sum = 0;
    for (long i = 0; i < 20000; i++)
        sum += step->back(step->forward(scales[i % 2](i)));
    printf("%ld %ld\n", sum, taken);
}
