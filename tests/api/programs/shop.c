#include "scale.h"

#include <stdio.h>

static Order orders[100];

int main(int argc, char **argv)
{
    (void)argv;
    orders[0].price = scale(argc);
    printf("%ld\n", total(orders, 10 * argc));
}
