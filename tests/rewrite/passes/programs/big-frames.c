#include "check.h"

FUNCTION long lower(long n)
{
    volatile char room[3600];
    room[0] = (char)n;
    return room[0] + 0x111;
}

FUNCTION long upper(long n)
{
    volatile char room[3600];
    long result = lower(n);
    room[0] = (char)result;
    return result + room[0];
}

int main(void)
{
    long sum = 0;
    for (long n = 0; n < 10000; n++)
        sum += OPAQUE(&upper)(n);
    printf("%ld\n", sum);
}
