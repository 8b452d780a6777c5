#include <stdio.h>

int choose(unsigned index);

int main(void)
{
    printf("%d %d %d\n", choose(0), choose(0xfffff), choose(0x100000));
    return 0;
}
