#include "check.h"
#include <limits.h>
#include <string.h>

int three_way(long, long), partly_written(long, long);
int across_table(long, long, int), across_goto(long, long, int);
int add_long(unsigned long *, const unsigned long *, long), overflows(int, int);
int carry_in_and_out(int);
void copy_backwards(char *, const char *, long);

FUNCTION void check_order(long a, long b)
{
    int order = (a > b) - (a < b);
    CHECK(three_way(a, b) == order && partly_written(a, b) == order);
    for (int way = 0; way < 2; way++)
        CHECK(across_table(a, b, way) == order && across_goto(a, b, way) == order);
}

int main(void)
{
    static const long values[] = {LONG_MIN, -1, 0, 1, LONG_MAX};
    for (int i = 0; i < 25; i++)
        check_order(values[i / 5], values[i % 5]);

    unsigned long sum[] = {-1UL, -1UL, 5, -1UL}, addend[] = {1, 0, 0, 1};
    CHECK(add_long(sum, addend, 4) == 1 && sum[0] == 0 && sum[1] == 0 && sum[2] == 6);

    for (int i = 1; i < 9; i++)
        CHECK(overflows(INT_MAX, i) && overflows(INT_MIN, -i) && !overflows(i, -4));
    for (int i = 0; i < 4; i++)
        CHECK(carry_in_and_out(i) == 3 - i);

    char text[] = "abcdef..";
    copy_backwards(text + 7, text + 5, 6);
    CHECK(strcmp(text, "ababcdef") == 0);
    puts("ok");
}
