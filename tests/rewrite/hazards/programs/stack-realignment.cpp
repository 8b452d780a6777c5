#include "check.h"
#include <alloca.h>
#include <stdint.h>

FUNCTION void visit(long *slot, uintptr_t alignment, long value)
{
    CHECK((uintptr_t)slot % alignment == 0);
    if (value % 3 == 2)
        throw value;
    *slot = value;
}

FUNCTION long aligned(long n)
{
    alignas(128) long slot;
    visit(&slot, 128, n);
    return slot;
}

// Arguments on the stack, too, are then reached through another register.
FUNCTION long aligned_with_alloca(long n, long b, long c, long d, long e, long f, long g, long h)
{
    alignas(64) long slot;
    long *more = (long *)alloca(16 * n + 16);
    visit(&slot, 64, n);
    visit(more, 16, aligned(n + 1));
    return slot + *more + b + c + d + e + f + g + h;
}

FUNCTION __attribute__((force_align_arg_pointer)) long forced(long n)
{
    return aligned_with_alloca(n, 1, 2, 3, 4, 5, 6, 7) + 1;
}

int main()
{
    for (long n = 0; n < 30; n++) {
        try {
            CHECK(forced(n) == 2 * n + 30 && n % 3 == 0);
        } catch (long value) {
            CHECK(value == n + (n % 3 == 1) && n % 3 != 0);
        }
    }
    puts("ok");
}
