#include "check.h"

FUNCTION __attribute__((section("guarded"))) int first(int x)
{
    return x * 77 + 3;
}

extern char __start_guarded[], __stop_guarded[];

int main(void)
{
    printf("%d %td\n", first(1), OPAQUE(&__stop_guarded[0]) - OPAQUE(&__start_guarded[0]));
}
