#include "check.h"

int patched(void), unpatched(void);

int main(void)
{
    CHECK(patched() == 12345 && unpatched() == 12345);
    puts("ok");
}
