#include "check.h"
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>

static long rare = -1;
static char *page;

static int count_frames(void)
{
    void *addresses[32];
    return backtrace(addresses, 32);
}

FUNCTION void report(const char *where)
{
    int chained = 0;
#ifdef CHAINED
    for (void **frame = __builtin_frame_address(0); chained < 4; frame = *frame)
        chained += frame[1] != NULL;
#endif
    printf("%s: %d frames, %d chained\n", where, count_frames(), chained);
}

static void on_fault(int number)
{
    (void)number;
    printf("fault: %d frames\n", count_frames());
    mprotect(page, 4096, PROT_READ);
}

FUNCTION long peek(const char *byte)
{
    return *byte + 0x111;
}

FUNCTION long inner(long n)
{
    if (n == rare)
        report("inner");
    return peek(page) + n;
}

FUNCTION long outer(long n)
{
    return inner(n) * 3 + 1;
}

// With an argument it takes the paths that training does not.
int main(int argc, char **argv)
{
    (void)argv;
    page = mmap(NULL, 4096, argc > 1 ? PROT_NONE : PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rare = argc > 1 ? 77 : -1;
    signal(SIGSEGV, on_fault);
    long sum = 0;
    for (long n = 0; n < 10000; n++)
        sum += outer(n);
    printf("%ld\n", sum);
}
