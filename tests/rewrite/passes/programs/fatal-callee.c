#include "check.h"

FUNCTION int checked(int x)
{
    if (x < 0)
        exit(42);
    return x + 0x666;
}

int main(int argc, char **argv)
{
    int sum = 0;
    (void)argv;
    for (int i = 1000; i > -argc; i--)
        sum += checked(i);
    printf("%d\n", sum);
}
