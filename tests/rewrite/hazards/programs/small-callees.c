#include "check.h"

long stack_misalignment(void), eighth_argument(long, long, long, long, long, long, long, long);
long jump_to(long (*)(long), long);
int calling_opcode(void);

FUNCTION long negate(long x)
{
    return -x;
}

FUNCTION void check_return_address(void)
{
    for (int i = 0; i < 10000; i++)
        CHECK(calling_opcode() == 0xe8);
}

int main(void)
{
    for (long i = 0; i < 10000; i++) {
        CHECK(stack_misalignment() == 0);
        CHECK(eighth_argument(1, 2, 3, 4, 5, 6, 7, i) == i);
        CHECK(jump_to(negate, i) == -i);
    }
    check_return_address();
    puts("ok");
}
