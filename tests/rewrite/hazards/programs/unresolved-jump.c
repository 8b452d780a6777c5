#include "check.h"

typedef int Summer(int, const char *);
Summer padded, cramped;

int main(void)
{
    const char *padded_loop = (const char *)OPAQUE(&padded) + 2;
    const char *cramped_loop = (const char *)OPAQUE(&cramped) + 2;
    for (int n = 1; n < 50; n++) {
        int sum = n * (n + 1) / 2;
        CHECK(padded(n, padded_loop) == sum && OPAQUE(&padded)(n, padded_loop) == sum);
        CHECK(cramped(n, cramped_loop) == sum && OPAQUE(&cramped)(n, cramped_loop) == sum);
    }
    puts("ok");
}
