#include "check.h"

long keeps_registers(long);

int main(void)
{
    for (long n = 0; n < 20; n++)
        CHECK(keeps_registers(n) == 17 * n);
    puts("ok");
}
