// Prints what dladdr calls each frame. The rare path is a cold part of the copy.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define KEPT __attribute__((noipa))

KEPT static void name_caller(void)
{
    Dl_info place;
    dladdr((char *)__builtin_return_address(0) - 1, &place);
    puts(place.dli_sname ? place.dli_sname : "(none)");
}

KEPT static long unexported(long n)
{
    if (n % 5000 == 0)
        name_caller();
    return n + 1;
}

KEPT long weigh(long n)
{
    if (n < 0)
        name_caller();
    if (n % 5000 == 0)
        name_caller();
    return unexported(n) + 1;
}

extern long weigh_too(long) __attribute__((alias("weigh")));

KEPT long measure(long n)
{
    long weight = weigh(n);
    if (n % 5000 == 0)
        name_caller();
    return weight + 1;
}
