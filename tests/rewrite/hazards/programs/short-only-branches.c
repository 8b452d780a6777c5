#include "check.h"

long sum_to(long), find_byte(const char *, long, char), skip_byte(const char *, long, char);
int low_half_is_zero(long);

int main(void)
{
    for (long n = 0; n < 50; n++)
        CHECK(sum_to(n) == n * (n + 1) / 2);
    CHECK(find_byte("aaabaaaa", 8, 'b') == 4 && find_byte("aaaaaaaa", 8, 'b') == 0);
    CHECK(skip_byte("aabaaaaa", 8, 'a') == 5 && skip_byte("aaaaaaaa", 8, 'a') == 0);
    CHECK(low_half_is_zero(1L << 32) && !low_half_is_zero(1));
    puts("ok");
}
