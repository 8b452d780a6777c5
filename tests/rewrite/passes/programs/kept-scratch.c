#include "check.h"

long sum_with(long (*step)(long), long count);
long add_r11(long), shadow_or_zero(long);

int main(void)
{
    for (long i = 0; i < 100; i++)
        CHECK(shadow_or_zero(i) == 0);
    printf("%ld\n", sum_with(add_r11, 20000));
}
