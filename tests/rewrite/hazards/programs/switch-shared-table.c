#include "check.h"

int owner(long index, long wide), borrower(long index), case_distance(void);

int main(void)
{
    for (int i = 0; i < 30; i++) {
        int index = i % 5;
        CHECK(owner(index, 0) == (index < 2 ? 10 + index : -1));
        CHECK(owner(index, 1) == (index < 4 ? 10 + index : -1));
        CHECK(borrower(i) == 10 + i % 4);
    }
    CHECK(case_distance() == 18);
    puts("ok");
}
