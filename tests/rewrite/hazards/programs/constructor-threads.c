#include "check.h"

void stop_threads(void);

FUNCTION long step(long x)
{
    return x % 2 ? OPAQUE(x + 3) : x + 1;
}

int main(void)
{
    CHECK(step(1) == 4);
    stop_threads();
    puts("ok");
}
