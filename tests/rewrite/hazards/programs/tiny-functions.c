#include "check.h"

void one_byte(void);
int two_bytes(int), three_bytes(int), four_bytes(int), five_bytes(int);

int main(void)
{
    for (int i = 0; i < 100; i++) {
        one_byte();
        (OPAQUE(&one_byte))();
        CHECK(two_bytes(i) == i && OPAQUE(&two_bytes)(i) == i);
        CHECK(three_bytes(i) == i && OPAQUE(&three_bytes)(i) == i);
        CHECK(four_bytes(i) == i + 4 && OPAQUE(&four_bytes)(i) == i + 4);
        CHECK(five_bytes(i) == -i && OPAQUE(&five_bytes)(i) == -i);
    }
    puts("ok");
}
