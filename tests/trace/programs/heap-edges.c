// Allocates at the very top of a coroutine's stack, with and without memory above it; then becomes
// another program.
#include "check.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    STACK_BYTES = 1 << 16
};

static void *volatile kept;

static FUNCTION void first(void)
{
    kept = malloc(5000000);
}

static FUNCTION void second(void)
{
    kept = malloc(4000000);
}

static void run_on(char *stack, void (*work)(void))
{
    ucontext_t outer, inner;
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    inner.uc_link = &outer;
    makecontext(&inner, work, 0);
    CHECK(swapcontext(&outer, &inner) == 0);
}

int main(int count, char **words)
{
    char *stack =
        mmap(NULL, 2 * STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    run_on(stack, first);
    munmap(stack + STACK_BYTES, STACK_BYTES);
    run_on(stack, second);
    return count == 1 ? execl(words[0], words[0], "again", NULL) : 0;
}
