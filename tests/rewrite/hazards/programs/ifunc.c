#include "check.h"

typedef int Function(int);

FUNCTION int chosen(int x)
{
    return x * 1000 + 1;
}

FUNCTION int passed_over(int x)
{
    return -x;
}

__attribute__((visibility("hidden"))) FUNCTION int choose(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += OPAQUE(i);
    return sum == 45;
}

FUNCTION Function *resolve(void)
{
    return choose(OPAQUE(10)) ? chosen : passed_over;
}

int indirect(int) __attribute__((ifunc("resolve")));
Function *pointer = indirect;

int main(void)
{
    for (int i = 0; i < 20; i++)
        CHECK(indirect(i) == i * 1000 + 1 && OPAQUE(pointer)(i) == i * 1000 + 1);
    puts("ok");
}
