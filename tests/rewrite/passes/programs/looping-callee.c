#include <stdio.h>

__attribute__((noinline)) static unsigned churn(unsigned state)
{
    for (unsigned i = 0; i < 3 + state % 4; i++)
        state = state * 31 + i;
    return state;
}

int main(int argc, char **argv)
{
    unsigned state = (unsigned)argc;
    for (int i = 0; i < 20000; i++)
        state = churn(state);
    printf("%u\n", state);
    return argv[0] == NULL;
}
