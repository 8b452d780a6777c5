#include <stdio.h>

int price(int count), total(int items);

int main(void)
{
    printf("%d %d\n", price(1), total(3));
}
