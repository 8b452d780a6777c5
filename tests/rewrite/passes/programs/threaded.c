// An interpreter whose program is a list of the addresses of its labels.
#include "check.h"

#include <stdlib.h>

static void *code[3];

FUNCTION long scramble(long x)
{
    return x % 5 ? x * 3 + 1 : x / 5;
}

FUNCTION long interpret(long rounds)
{
    long sum = 0;
    code[0] = &&add, code[1] = &&mix, code[2] = &&repeat;
    void *volatile *next = code;
    goto **next++;
add:
    sum += rounds;
    goto **next++;
mix:
    sum = rounds % 64 ? sum & 0xffff : scramble(sum);
    goto **next++;
repeat:
    next = code;
    if (--rounds == 0)
        return sum;
    goto **next++;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    printf("%ld\n", interpret(strtol(argv[1], NULL, 10)));
}
