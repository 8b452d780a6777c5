#include "check.h"

static int destroyed;

struct Guard {
    ~Guard()
    {
        destroyed++;
    }
};

FUNCTION long thrower(long x)
{
    if (x % 500 == 499)
        throw x;
    return x;
}

FUNCTION long framed(long x)
{
    long kept = OPAQUE(x * 3);
    return OPAQUE(&thrower)(x) + kept + x;
}

FUNCTION long plain_caller(long x)
{
    return framed(x) + 1;
}

FUNCTION long framed_too(long x)
{
    return thrower(x) + x;
}

FUNCTION long forwarder(long x)
{
    return thrower(x + 1);
}

FUNCTION long guarded_caller(long x)
{
    Guard guard;
    return forwarder(x) + framed_too(x);
}

FUNCTION long sorter(long x)
{
    Guard guard;
    try {
        if (x % 700 == 699)
            throw 'c';
        return thrower(x);
    } catch (char letter) {
        return letter;
    }
}

FUNCTION long sorting_caller(long x)
{
    try {
        return sorter(x) + 1;
    } catch (double) {
        return -1;
    } catch (long value) {
        return 2 * value;
    }
}

// The sums live in the saved registers that `framed` borrows.
FUNCTION long catcher(long (*function)(long))
{
    long sum = 0;
    long caught = 0;
    for (long i = 0; i < 2000; i++) {
        try {
            sum += function(i);
        } catch (long value) {
            caught += value + i;
        }
    }
    return sum * 100000 + caught;
}

int main()
{
    printf("%ld %ld\n", catcher(plain_caller), catcher(guarded_caller));
    CHECK(destroyed == 2000);
    printf("%ld\n", catcher(sorting_caller));
    CHECK(destroyed == 4000);
}
