#include "check.h"

int two_doors(int);

int main(void)
{
    int (*second_door)(int) = (int (*)(int))((char *)OPAQUE(&two_doors) + 8);
    for (int i = 0; i < 50; i++)
        CHECK(two_doors(i) == i + 1 && second_door(i) == 10 * i + 1);
    puts("ok");
}
