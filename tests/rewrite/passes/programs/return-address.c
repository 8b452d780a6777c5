#include "check.h"

FUNCTION int plain(int x)
{
    return x + 0x777;
}

static char *volatile last;

FUNCTION int remembers(int x)
{
    last = __builtin_return_address(0);
    return x + 1;
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++) {
        sum += remembers(i) + plain(i);
        char *first = last;
        sum += remembers(i);
        CHECK(last != first && labs(last - first) < 200);
    }
    printf("%d\n", sum);
}
