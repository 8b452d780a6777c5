#include "check.h"
#include <signal.h>
#include <unwind.h>

int single_step(int (*)(void));
long calls_leaf(long), calls_framed(long), calls_middle(long), calls_forwarder(long);
long calls_loader(long), calls_with_stack_arguments(long), if_aligned(long);
unsigned long stepping_frame;
static volatile int is_watched, steps;

// single_step holds 1000 more than its number in each saved register.
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    static const int saved[] = {3, 6, 12, 13, 14, 15};
    if (_Unwind_GetCFA(context) != stepping_frame)
        return _URC_NO_REASON;
    for (int i = 0; i < 6; i++)
        CHECK(_Unwind_GetGR(context, saved[i]) == 1000UL + saved[i]);
    *(int *)found = 1;
    return _URC_END_OF_STACK;
}

static void on_step(int number)
{
    int found = 0;
    (void)number;
    if (!is_watched)
        return;
    _Unwind_Backtrace(visit, &found);
    CHECK(found);
    steps++;
}

FUNCTION int workload(void)
{
    is_watched = stepping_frame != 0;
    long sum = calls_leaf(1) + calls_loader(6) + calls_framed(2) + calls_middle(3) +
               calls_forwarder(4) + calls_with_stack_arguments(5);
    is_watched = 0;
    return (int)sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    int sum = (int)if_aligned(0);
    for (int i = 0; i < 10000; i++)
        sum = workload();
    signal(SIGTRAP, on_step);
    if (argc > 1) {
        CHECK(single_step(workload) == sum);
        CHECK(steps > 50);
    }
    printf("%d\n", sum);
}
