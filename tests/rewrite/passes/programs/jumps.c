#include "check.h"

int chained(int), maybe_forwards(int);

int main(void)
{
    static const int results[] = {0x121, 0x122, 0x113};
    for (int i = 0; i < 999; i++) {
        CHECK(OPAQUE(&chained)(i % 3) == results[i % 3]);
        CHECK(OPAQUE(&maybe_forwards)(i % 3) == (i % 3 ? 0x222 : 0x333));
    }
    puts("ok");
}
