#include "check.h"
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>

static char *page;
static volatile int frames;

FUNCTION void handler(int number)
{
    void *addresses[64];
    CHECK(number == SIGSEGV);
    frames = backtrace(addresses, 64);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

FUNCTION int touch(volatile char *byte)
{
    return ++*byte;
}

FUNCTION int descend(int depth)
{
    return OPAQUE(depth ? descend(depth - 1) : OPAQUE(&touch)(page)) + 1;
}

int main(void)
{
    static char stack[1 << 17];
    void *addresses[64];
    int below_main = backtrace(addresses, 64);
    CHECK(below_main >= 3);

    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    for (int depth = 0; depth < 10; depth++) {
        mprotect(page, 4096, PROT_NONE);
        CHECK(descend(depth) == 2 * (depth + 1));
        // The others are touch, the signal frame and the handler.
        CHECK(frames == below_main + depth + 1 + 3);
    }
    puts("ok");
}
