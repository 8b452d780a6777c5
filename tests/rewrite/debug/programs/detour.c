#include <stdio.h>

// The jump's target reads the flags, which translating the target would spoil. So the rest of the
// call runs in the old body.
__attribute__((noinline)) int detour(int amount)
{
    int doubled = amount * 2;
    __asm__ volatile("lea 1f+7(%%rip), %%rax; sub $7, %%rax; jmp *%%rax; 1: setz %%al" ::
                         : "rax", "cc");
    doubled += 1;  // after
    return doubled;
}

int main(void)
{
    printf("%d\n", detour(20));
    return 0;
}
