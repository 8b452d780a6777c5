#include "check.h"

struct Counter {
    int value = 1;
    int add(int x);
    int scale(int x);
    virtual int apply(int x) = 0;
};

struct Doubler : Counter {
    int apply(int x) override;
};

int Counter::add(int x)
{
    return value += x;
}

int Counter::scale(int x)
{
    return value *= x;
}

int Doubler::apply(int x)
{
    return value = 2 * value + x;
}

typedef int (Counter::*Member)(int);
Member members[] = {&Counter::add, &Counter::scale, &Counter::apply};

FUNCTION int call_member(Counter *counter, Member *member, int x)
{
    return (counter->**member)(x);
}

int main()
{
    Doubler doubler;
    Member *table = OPAQUE(&members[0]);
    CHECK(call_member(&doubler, &table[0], 4) == 5);
    CHECK(call_member(&doubler, &table[1], 3) == 15);
    CHECK(call_member(&doubler, &table[2], 1) == 31);
    CHECK(table[0] == &Counter::add && table[1] == &Counter::scale && table[0] != table[1]);
    puts("ok");
}
