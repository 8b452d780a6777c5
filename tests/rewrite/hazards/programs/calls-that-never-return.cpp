#include "check.h"

FUNCTION __attribute__((noreturn)) void give_up(int x)
{
    throw x;
}

FUNCTION int checked(int x)
{
    if (x % 3 == 0)
        give_up(x);
    if (x % 3 == 1) {
        (OPAQUE(&give_up))(-x);
        __builtin_unreachable();
    }
    return x * 1000;
}

int main()
{
    for (int i = 0; i < 30; i++) {
        try {
            CHECK(checked(i) == i * 1000 && i % 3 == 2);
        } catch (int value) {
            CHECK(i % 3 != 2 && value == (i % 3 ? -i : i));
        }
    }
    puts("ok");
    exit(0);
}
