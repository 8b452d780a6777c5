#include "check.h"

int in_program(int);

FUNCTION int in_library(int x)
{
    return x * 1000 + 1;
}

int (*library_table[])(int) = {in_library, in_program};

FUNCTION void *library_view(int which)
{
    return which ? (void *)in_program : (void *)in_library;
}
