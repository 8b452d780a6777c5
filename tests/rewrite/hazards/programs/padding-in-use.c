#include "check.h"

int falls_through_padding(int), jumps_into_padding(int);
int needs_padding(int), add_one(int), add_two(int);

int main(void)
{
    for (int i = 0; i < 50; i++) {
        CHECK(needs_padding(i) == i + 3 && OPAQUE(&needs_padding)(i) == i + 3);
        CHECK(add_one(i) == i + 1 && OPAQUE(&add_one)(i) == i + 1);
        CHECK(add_two(i) == i + 2 && OPAQUE(&add_two)(i) == i + 2);
        CHECK(falls_through_padding(i) == i + 101);
        CHECK(jumps_into_padding(i) == i + 2);
    }
    puts("ok");
}
