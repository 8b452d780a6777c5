#include "check.h"
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

typedef long Loader(const long *), Caller(long (*)(void));
Loader ranged, keyed, listed, unwatched;
Caller stored, after_stored, sized, first_of_two, second_of_two, after_two;
extern const char ranged_begin[], ranged_end[], keyed_begin[];
extern const uintptr_t listed_range[2];

static sigjmp_buf back;

FUNCTION int is_in_range(uintptr_t pc)
{
    return pc >= (uintptr_t)ranged_begin && pc < (uintptr_t)ranged_end;
}

FUNCTION void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    uintptr_t pc = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (pc == (uintptr_t)keyed_begin)
        siglongjmp(back, 2);
    const uintptr_t *range = OPAQUE(&listed_range[0]);
    siglongjmp(back, pc >= range[0] && pc < range[1] ? 3 : is_in_range(pc) ? 1 : 4);
}

FUNCTION int place_of_fault(Loader *load)
{
    int place = sigsetjmp(back, 1);
    return place ? place : load(NULL);
}

FUNCTION long called_by_sized(void)
{
    return (uintptr_t)__builtin_return_address(0) - (uintptr_t)sized < 8;
}

FUNCTION long called_by_two(void)
{
    uintptr_t pc = (uintptr_t)__builtin_return_address(0);
    return pc >= (uintptr_t)first_of_two && pc < (uintptr_t)after_two;
}

static volatile uintptr_t low, high;

FUNCTION void store_bounds(void)
{
    low = (uintptr_t)stored;
    high = (uintptr_t)after_stored;
}

FUNCTION long called_by_stored(void)
{
    uintptr_t pc = (uintptr_t)__builtin_return_address(0);
    return pc >= low && pc < high;
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    CHECK(place_of_fault(ranged) == 1 && place_of_fault(keyed) == 2);
    CHECK(place_of_fault(listed) == 3 && place_of_fault(unwatched) == 4);
    CHECK(sized(called_by_sized) && !after_two(called_by_sized));
    CHECK(first_of_two(called_by_two) && second_of_two(called_by_two) && !after_two(called_by_two));
    store_bounds();
    CHECK(stored(called_by_stored) && !after_two(called_by_stored));
    puts("ok");
}
