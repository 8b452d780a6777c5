#include "check.h"

int loose(long index);
int neighbour(long index);

int main(void)
{
    CHECK(loose(0) == 10);
    CHECK(loose(1) == 11);
    CHECK(loose(3) == 0);
    CHECK(neighbour(0) == 20);
    puts("ok");
}
