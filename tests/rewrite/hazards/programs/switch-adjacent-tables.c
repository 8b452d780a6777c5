#include "check.h"

int two_tables(long index, long second), next_table(long index);
extern const int after_tables;

int main(void)
{
    for (int i = 0; i < 30; i++) {
        CHECK(two_tables(i % 3, 0) == 10 + i % 3);
        CHECK(two_tables(i % 3, 1) == 20 + i % 3);
        CHECK(next_table(i % 3) == 30 + i % 3);
    }
    CHECK(after_tables == 12345);
    puts("ok");
}
