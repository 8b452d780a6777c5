#include "check.h"

typedef int Sum(int, int);
Sum near_target, far_target, shared_target, near_jumper, far_jumper, understood_jumper;

#define CHECK_BOTH_WAYS(function, result) \
    CHECK(function(i, 5) == (result) && OPAQUE(&function)(i, 5) == (result))

int main(void)
{
    for (int i = 0; i < 50; i++) {
        CHECK_BOTH_WAYS(near_target, i + 5);
        CHECK_BOTH_WAYS(far_target, i + 5);
        CHECK_BOTH_WAYS(shared_target, i + 5);
        CHECK_BOTH_WAYS(near_jumper, 2 * i + 5);
        CHECK_BOTH_WAYS(far_jumper, 2 * i + 5);
        CHECK_BOTH_WAYS(understood_jumper, 2 * i + 5);
    }
    puts("ok");
}
