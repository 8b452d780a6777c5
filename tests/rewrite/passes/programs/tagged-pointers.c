#include "check.h"
#include <stdint.h>

#define ALIGNED(name, factor) \
    FUNCTION __attribute__((aligned(16))) int name(int x) \
    { \
        return x * (factor) + 3; \
    }

ALIGNED(first, 77)
ALIGNED(second, 79)
ALIGNED(third, 83)

int main(void)
{
    int (*functions[])(int) = {first, second, third};
    for (int i = 0; i < 3; i++) {
        uintptr_t tagged = OPAQUE((uintptr_t)functions[i] | 5);
        printf("%d\n", ((int (*)(int))(tagged & ~(uintptr_t)15))(1));
    }
}
