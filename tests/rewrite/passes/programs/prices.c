#include "check.h"

int price(int), total(int);

FUNCTION int forwards(int x)
{
    return price(x + 1);
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += price(i) + forwards(i);
    printf("%d %d\n", sum, total(1000));
}
