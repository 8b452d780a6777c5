#include "check.h"
#include <stdint.h>

__thread long general = 100;
static __thread long local = 2000;
__attribute__((tls_model("initial-exec"))) __thread long initial;
static __thread _Alignas(64) char aligned[64];

FUNCTION long bump(long step)
{
    CHECK((uintptr_t)OPAQUE(&aligned[0]) % 64 == 0);
    general += step;
    if (step % 2)
        local += step;
    initial += step;
    return general + local + initial;
}
