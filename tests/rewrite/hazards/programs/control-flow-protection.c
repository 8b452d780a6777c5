#include "check.h"
#include <string.h>

FUNCTION int callback(int x)
{
    return x * 1000 + 1;
}

FUNCTION int dispatch(int which, int x)
{
    switch (which) {
    case 0:
        return x + 11;
    case 1:
        return x * 13;
    case 2:
        return OPAQUE(&callback)(x) + 1;
    case 3:
        return x << 3;
    case 4:
        return 1000 - x;
    case 5:
        return x / 3;
    default:
        return 0;
    }
}

int main(void)
{
    static const int results[] = {20, 117, 9002, 72, 991, 3, 0};
    for (int i = 0; i < 70; i++)
        CHECK(dispatch(i % 7, 9) == results[i % 7]);
    // Few machines enforce the rule, so look where the pointer leads.
    CHECK(memcmp((void *)OPAQUE(&callback), "\xf3\x0f\x1e\xfa", 4) == 0);
    puts("ok");
}
