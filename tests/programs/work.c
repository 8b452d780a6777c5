// Burns a little CPU time. Its arguments make it notice, by its size, that it has been rewritten.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

unsigned long spin(void);

__attribute__((noinline)) static unsigned long step(unsigned long n)
{
    return n % 2 ? 3 * n + 1 : n / 2;
}

__attribute__((noinline)) unsigned long collatz(unsigned long limit)
{
    unsigned long steps = 0;
    for (unsigned long start = 1; start < limit; start++)
        for (unsigned long n = start; n != 1; n = step(n))
            steps++;
    return steps;
}

int main(int argc, char **argv)
{
    struct stat self;
    if (stat("/proc/self/exe", &self) != 0)
        return 2;
    printf("%lu\n", collatz(150000));
#ifdef WITH_LIBRARY
    printf("%lu\n", spin());
#endif
    if (argc == 2 && strcmp(argv[1], "print-size") == 0)
        printf("%ld\n", (long)self.st_size);
    if (argc == 3 && strcmp(argv[1], "fail-unless-size") == 0)
        return self.st_size == strtol(argv[2], NULL, 10) ? 0 : 3;
    return 0;
}
