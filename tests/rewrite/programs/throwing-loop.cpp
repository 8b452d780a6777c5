#include "check.h"

FUNCTION int thrower(int i)
{
    if (i % 7 == 0)
        throw i;
    return i % 3 ? i : -i;
}

int main()
{
    long sum = 0;
    for (int i = 0; i < 1000; i++) {
        try {
            sum += thrower(i);
        } catch (int thrown) {
            sum ^= thrown;
        }
    }
    printf("%ld\n", sum);
}
