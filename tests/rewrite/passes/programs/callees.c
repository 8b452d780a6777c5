#include "check.h"

long calls_loader(long), calls_leaf(long), calls_framed(long), calls_middle(long),
    calls_forwarder(long);
long calls_with_stack_arguments(long), if_aligned(long);

int main(void)
{
    for (long i = 0; i < 1000; i++) {
        CHECK(calls_loader(i) == i + 0x556);
        CHECK(calls_leaf(i) == i + 0x112);
        CHECK(calls_framed(i) == i + 0x223);
        CHECK(calls_middle(i) == i + 0x556);
        CHECK(calls_forwarder(i) == i + 0x445);
        CHECK(calls_with_stack_arguments(i) == i - 0x555);
    }
    CHECK(if_aligned(1) == 1);
    puts("ok");
}
