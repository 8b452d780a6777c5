#include <stdio.h>

long much_code(void);

int main(void)
{
    printf("%ld\n", much_code());
}
