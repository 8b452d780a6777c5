#include "check.h"

// Each case does different work, so that none becomes a table of values.
#define CASES(first, x) \
    case first: \
        x += 11; \
        break; \
    case first + 1: \
        x *= 13; \
        break; \
    case first + 2: \
        x ^= 0x5a5a; \
        break; \
    case first + 3: \
        x <<= 3; \
        break; \
    case first + 4: \
        x = 1000 - x; \
        break; \
    case first + 5: \
        x /= 3; \
        break; \
    case first + 6: \
        x |= 0x101; \
        break; \
    case first + 7: \
        x *= x; \
        break;

FUNCTION unsigned model(unsigned which, unsigned x)
{
    unsigned results[] = {x + 11, x * 13, x ^ 0x5a5a, x << 3, 1000 - x, x / 3, x | 0x101, x * x};
    return which < 8 ? results[which] : x;
}

FUNCTION unsigned checked(int which, unsigned x)
{
    switch (which) {
        CASES(-3, x)
    }
    return x;
}

FUNCTION unsigned unchecked(unsigned which, unsigned x)
{
    switch (which) {
        CASES(0, x)
    default:
        __builtin_unreachable();
    }
    return x;
}

FUNCTION unsigned masked(unsigned which, unsigned x)
{
    switch (which & 7) {
        CASES(0, x)
    }
    return x;
}

FUNCTION unsigned in_loop(const unsigned char *program, unsigned x)
{
    for (; *program; program++) {
        switch (*program) {
            CASES('a', x)
        default:
            x = model(0, x);
        }
    }
    return x;
}

FUNCTION unsigned nested(unsigned outer, unsigned inner, unsigned x)
{
    switch (outer) {
        CASES(0, x)
    case 8:
        switch (inner) {
            CASES(0, x)
        }
        return x + 1;
    }
    return x;
}

int main(void)
{
    for (unsigned i = 0; i < 100; i++) {
        unsigned which = i % 10, x = 77 * i;
        unsigned char program[] = {'a' + i % 8, '?', 'h' - i % 8, 0};
        CHECK(checked((int)which - 3, x) == model(which, x));
        CHECK(unchecked(i % 8, x) == model(i % 8, x));
        CHECK(masked(i, x) == model(i % 8, x));
        CHECK(in_loop(program, x) == model(7 - i % 8, model(i % 8, x) + 11));
        CHECK(nested(which, i / 10, x) == (which == 8 ? model(i / 10, x) + 1 : model(which, x)));
    }
    puts("ok");
}
