#include "check.h"

typedef int Function(int);
extern const int offsets[4];
Function first, second;

int main(void)
{
    const char *base = (const char *)OPAQUE(&offsets[0]);
    Function *a = (Function *)(base + offsets[2]), *b = (Function *)(base + offsets[3]);
    CHECK(a == first && b == second);
    CHECK(a(1) == 1000 && b(1) == 2000);
    puts("ok");
}
