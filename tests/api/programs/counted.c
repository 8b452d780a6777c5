#include <stdio.h>

volatile int rows = 7, columns = 12, sink;

__attribute__((noinline)) void sweep(void)
{
    for (int row = 0; row < rows; row++)                  // OUTER
        for (int column = 0; column < columns; column++)  // INNER
            sink = row ^ column;
}

__attribute__((noinline)) void never(void)
{
    while (sink)
        sink--;
}

int main(int argc, char **argv)
{
    (void)argv;
    int left = 5;
    do {
        sweep();
    } while (--left >= argc);
    if (argc > 5)
        never();
    puts("done");
}
