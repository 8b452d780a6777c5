#include "check.h"

int direct(int), through_padding(int), after_branch(int), after_call(int), last(int);

#define CHECK_BOTH_WAYS(function, argument, result) \
    CHECK(function(argument) == (result) && OPAQUE(&function)(argument) == (result))

int main(void)
{
    for (int i = 0; i < 50; i++) {
        CHECK_BOTH_WAYS(last, i, i + 1000);
        CHECK_BOTH_WAYS(after_call, i, 2 * i + 1000);
        CHECK_BOTH_WAYS(after_branch, i, 2 * i + 21000);
        CHECK_BOTH_WAYS(through_padding, 9000 + i, 2 * i + 25000);
        CHECK_BOTH_WAYS(direct, 9000 + i, 2 * i + 27000);
    }
    puts("ok");
}
