#include "check.h"

// Copies of odd length, so that they would lie at odd addresses if they were packed.
struct Counter {
    int value = 1;
    __attribute__((noinline)) int plus_one()
    {
        return value + 1;
    }
    __attribute__((noinline)) int get()
    {
        return value;
    }
    __attribute__((noinline)) int inverse()
    {
        return ~value;
    }
    virtual int twice()
    {
        return value * 2;
    }
};

int (Counter::*volatile members[])() = {&Counter::plus_one, &Counter::get, &Counter::inverse,
                                        &Counter::twice};

int main()
{
    Counter counter;
    for (int (Counter::*member)() : members)
        printf("%d\n", (counter.*member)());
    CHECK(members[1] == &Counter::get);
}
