// The test renames `placeholder`.
#include <stdlib.h>

__attribute__((noipa)) unsigned long placeholder(unsigned long rounds)
{
    unsigned long value = rounds;
    while (rounds--)
        value = value * value + 1;  // </script><img src=x onerror=console.error(2)>
    return value;
}

int main(int argc, char **argv)
{
    return argc < 2 || placeholder(strtoul(argv[1], NULL, 10)) == 3;
}
