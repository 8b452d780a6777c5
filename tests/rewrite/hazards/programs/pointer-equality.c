#include "check.h"

typedef int Function(int);
extern const int self_relative;

FUNCTION int in_table(int x)
{
    return x * 1000 + 1;
}

FUNCTION int by_offset(int x)
{
    return x * 2000 + 2;
}

Function *const constant[] = {in_table, by_offset};
Function *variable[] = {in_table, by_offset};
struct __attribute__((packed)) {
    char tag;
    Function *function;
} unaligned = {1, in_table};

FUNCTION int identify(Function *function)
{
    return function == in_table ? 0 : function == by_offset ? 1 : -1;
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        CHECK(identify(OPAQUE(&constant[0])[i]) == i);
        CHECK(identify(OPAQUE(&variable[0])[i]) == i);
        CHECK(OPAQUE(variable[i])(1) == 1001 * (i + 1));
    }
    CHECK(identify(OPAQUE(&unaligned)->function) == 0);
    CHECK(identify((Function *)((const char *)OPAQUE(&self_relative) + self_relative)) == 1);
    CHECK(identify(OPAQUE(&in_table)) == 0);
    puts("ok");
}
