// Built twice, with and without FIRST, for two static functions of one name.
#ifdef FIRST
#include <stdio.h>

unsigned second(unsigned value);

__attribute__((noipa)) static unsigned twin(unsigned value)
{
    for (unsigned i = 0; i < 30000; i++)
        value = value * value + i;
    return value;
}

// As GCC splits a function. This part takes all the time, and is entered by a jump.
__attribute__((noipa)) static unsigned slow_part(unsigned value) __asm__("split.part.0");
static unsigned slow_part(unsigned value)
{
    for (unsigned i = 0; i < 60000; i++)
        value = value * value + i;
    return value;
}

__attribute__((noipa)) unsigned split(unsigned value)
{
    return value % 2 ? value : slow_part(value);
}

int main(void)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < 1000; i++)
        sum += twin(i) + split(i) + (i < 500 ? second(i) : 0);
    printf("%u\n", sum);
    return 0;
}
#else
__attribute__((noipa)) static unsigned twin(unsigned value)
{
    for (unsigned i = 0; i < 30000; i++)
        value = value * value + 3 * i;
    return value;
}

unsigned second(unsigned value)
{
    return twin(value) + 1;
}
#endif
