#include <stdio.h>

int sum_from(int);

void on_error(void)
{
    puts("forgiven");
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%d\n", sum_from(1 - argc));
}
