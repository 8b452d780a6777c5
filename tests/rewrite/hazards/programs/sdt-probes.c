#include "check.h"
#include <sys/sdt.h>

FUNCTION int step(int x)
{
    int result = x * 1000 + 1;
    if (x % 2)
        STAP_PROBE1(test, step, result);
    return result;
}

int main(void)
{
    for (int i = 0; i < 40; i++)
        CHECK(step(i) == i * 1000 + 1);
    puts("ok");
}
