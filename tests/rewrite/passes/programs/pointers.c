#include "check.h"

typedef int Operation(int);

FUNCTION int target(int x)
{
    return x + 0x111;
}

Operation *volatile in_data = target;

FUNCTION Operation *from_copied_code(void)
{
    return target;
}

FUNCTION Operation *from_old_code(void)
{
    return OPAQUE(&target);
}

extern char __executable_start[];

// With an argument, it also says where the pointer leads.
int main(int argc, char **argv)
{
    (void)argv;
    CHECK(from_copied_code() == in_data);
    printf("%d\n", in_data(1));
    if (argc > 1) {
        CHECK(from_old_code() == in_data);
        printf("%#tx\n", (char *)*OPAQUE(&in_data) - __executable_start);
    }
}
