#include "check.h"

static volatile int number;
int *unloads;

__attribute__((constructor)) FUNCTION void on_load(void)
{
    number += 100;
}

__attribute__((destructor)) FUNCTION void on_unload(void)
{
    ++*unloads;
}

FUNCTION int next_number(void)
{
    return ++number;
}
