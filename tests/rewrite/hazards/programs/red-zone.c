#include "check.h"

long sum_in_red_zone(int way);

int main(void)
{
    for (int i = 0; i < 20; i++)
        CHECK(sum_in_red_zone(i) == 137 && OPAQUE(&sum_in_red_zone)(i) == 137);
    puts("ok");
}
