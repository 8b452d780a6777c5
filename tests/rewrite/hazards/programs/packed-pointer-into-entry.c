#include "check.h"

int two_ways_in(int);

extern struct __attribute__((packed)) {
    char tag;
    int (*second_way)(int);
} record;

int main(void)
{
    CHECK(two_ways_in(1) == 102 && record.second_way(1) == 101);
    puts("ok");
}
