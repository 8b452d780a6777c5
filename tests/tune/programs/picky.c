// Fails when a picky function is copied: it expects their return addresses to lie just after them.
#include <execinfo.h>
#include <stdint.h>
#include <stdio.h>

static void *frames[2];
static volatile int total;

__attribute__((noinline)) void look_back(void)
{
    total += backtrace(frames, 2);
}

#define FUNCTION(name, number) \
    __attribute__((noinline)) void name(void) \
    { \
        look_back(); \
        total += (number); \
    }

FUNCTION(calm_1, 1)
FUNCTION(calm_2, 2)
FUNCTION(picky, 3)
FUNCTION(calm_3, 4)
FUNCTION(calm_4, 5)
FUNCTION(fussy, 6)
FUNCTION(calm_5, 7)

static int called_from(void (*function)(void))
{
    static volatile uintptr_t start;
    static volatile uintptr_t *volatile hidden = &start;  // from the analysis
    *hidden = (uintptr_t)function;
    return (uintptr_t)frames[1] - start < 64;
}

int main(int argc, char **argv)
{
    (void)argv;
    calm_1();
    calm_2();
    picky();
    printf("picky is %s\n", called_from(picky) ? "at home" : "lost");
    calm_3();
    calm_4();
    fussy();
    if (argc > 1 && !called_from(fussy))
        return 7;
    calm_5();
    return 0;
}
