#include "check.h"

unsigned reads_inside(long), reads_between(long), is_read(void), reads_neighbour(void);
int identity(int);

int main(void)
{
    for (int i = 0; i < 20; i++) {
        CHECK(reads_inside(0) == 0x11223344 && reads_inside(1) == 0xe8e9eb0f);
        CHECK(reads_between(i % 4) == (i % 4 < 2 ? 0x90909090 : 0xcccccccc));
        CHECK(identity(i) == i && OPAQUE(&identity)(i) == i);
        CHECK(is_read() == 0x55667788 && reads_neighbour() == 0x55667788);
    }
    puts("ok");
}
