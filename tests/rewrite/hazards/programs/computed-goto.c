#include "check.h"

enum {
    ADD,
    DOUBLE,
    NEGATE,
    STOP
};

#define OPERATIONS(next) \
    next; \
    add: \
    x += 3; \
    next; \
    twice: \
    x *= 2; \
    next; \
    negate: \
    x = -x; \
    next; \
    stop: \
    return x

FUNCTION long by_table(const unsigned char *program, long x)
{
    static const void *const labels[] = {&&add, &&twice, &&negate, &&stop};
    OPERATIONS(goto * labels[*program++]);
}

FUNCTION long by_local_table(const unsigned char *program, long x)
{
    const void *volatile labels[4];
    labels[ADD] = &&add;
    labels[DOUBLE] = &&twice;
    labels[NEGATE] = &&negate;
    labels[STOP] = &&stop;
    OPERATIONS(goto * labels[*program++]);
}

FUNCTION long by_offset(const unsigned char *program, long x)
{
    static const int offsets[] = {&&add - &&add, &&twice - &&add, &&negate - &&add, &&stop - &&add};
    OPERATIONS(goto * (&&add + offsets[*program++]));
}

// Each call swaps the meanings of ADD and DOUBLE.
FUNCTION long by_changing_table(const unsigned char *program, long x)
{
    static const void *labels[] = {&&twice, &&add, &&negate, &&stop};
    const void *first = labels[ADD];
    labels[ADD] = labels[DOUBLE];
    labels[DOUBLE] = first;
    OPERATIONS(goto * labels[*program++]);
}

// As PostgreSQL does: with no code, hands out its labels; later compares them with what it is
// given.
FUNCTION long threaded(const void **code, long x, const void *const **table)
{
    static const void *const labels[] = {&&add, &&twice, &&negate, &&stop};
    if (!code) {
        *table = labels;
        return 0;
    }
    if (code[0] != &&add)
        return -1;
    OPERATIONS(goto * *code++);
}

int main(void)
{
    const unsigned char program[] = {ADD, DOUBLE, DOUBLE, NEGATE, ADD, STOP};
    const void *const *labels;
    const void *code[sizeof program];
    threaded(NULL, 0, &labels);
    for (size_t i = 0; i < sizeof program; i++)
        code[i] = labels[program[i]];

    for (long x = 0; x < 50; x++) {
        long result = 3 - 4 * (x + 3);
        CHECK(by_table(OPAQUE(&program[0]), x) == result);
        CHECK(by_local_table(OPAQUE(&program[0]), x) == result);
        CHECK(by_offset(OPAQUE(&program[0]), x) == result);
        CHECK(threaded(code, x, NULL) == result);
        CHECK(by_changing_table(OPAQUE(&program[0]), x) == (x % 2 ? -2 * (2 * x + 6) : result));
    }
    puts("ok");
}
