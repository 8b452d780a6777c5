#include "check.h"

int sum_to(int), count_down(int, int), sum_with_side_door(int), enter_by_side_door(int);

int main(void)
{
    for (int n = 1; n < 50; n++) {
        int sum = n * (n + 1) / 2;
        CHECK(sum_to(n) == sum && OPAQUE(&sum_to)(n) == sum);
        CHECK(count_down(n, 7) == 7 + 3 * n && OPAQUE(&count_down)(n, 7) == 7 + 3 * n);
        CHECK(sum_with_side_door(n) == sum && OPAQUE(&sum_with_side_door)(n) == sum);
        CHECK(enter_by_side_door(n) == 1000 + sum);
    }
    puts("ok");
}
