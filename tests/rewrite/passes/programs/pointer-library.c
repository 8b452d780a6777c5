#include "check.h"

FUNCTION int exported(int x)
{
    return x + 0x111;
}

extern int local_name(int) __attribute__((alias("exported"), visibility("hidden")));

int (*in_library_data)(int) = local_name;

FUNCTION void *by_local_name(void)
{
    return local_name;
}
