// A library that wants gs unused when it is loaded, and then keeps its own data there.
#include "check.h"
#include <asm/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static long data;

static long *base(void)
{
    long *found;
    CHECK(syscall(SYS_arch_prctl, ARCH_GET_GS, &found) == 0);
    return found;
}

__attribute__((constructor)) static void take(void)
{
    CHECK(base() == NULL && syscall(SYS_arch_prctl, ARCH_SET_GS, &data) == 0);
}

__attribute__((destructor)) static void check(void)
{
    CHECK(base() == &data && data == 0);
    puts("gs kept");
}
