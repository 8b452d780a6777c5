#include "check.h"
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

int single_step(int (*)(void)), carry_loop(int), short_entry(int);
unsigned long stepping_frame;
static volatile int in_workload, steps;

// Looks for the frame of single_step, and checks the registers that unwinding restored.
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    static const int saved[] = {3, 6, 12, 13, 14, 15};
    if (_Unwind_GetCFA(context) != stepping_frame)
        return _URC_NO_REASON;
    for (int i = 0; i < 6; i++)
        if (_Unwind_GetGR(context, saved[i]) != 1000UL + saved[i])
            return _URC_END_OF_STACK;
    *(int *)found = 1;
    return _URC_END_OF_STACK;
}

static void on_step(int number, siginfo_t *info, void *context)
{
    extern char __executable_start;
    char *instruction = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    int found = 0;
    (void)number, (void)info;
    if (!in_workload)
        return;
    _Unwind_Backtrace(visit, &found);
    if (!found) {
        fprintf(stderr, "cannot unwind from offset %#tx\n", instruction - &__executable_start);
        _Exit(1);
    }
    steps++;
}

FUNCTION int branchy(int which, int x)
{
    switch (which) {
    case 0:
        return carry_loop(x) + x;
    case 1:
        return OPAQUE(&short_entry)(x) + which;
    case 2:
        return OPAQUE(&carry_loop)(x + 1) - x;
    case 3:
        return x * x;
    case 4:
        return branchy(0, x) + branchy(1, x);
    case 5:
        return short_entry(x);
    default:
        return 0;
    }
}

FUNCTION int interpret(const char *program, int x)
{
    static const void *const labels[] = {&&add, &&twice, &&stop};
    goto *labels[(int)*program++];
add:
    x += 3;
    goto *labels[(int)*program++];
twice:
    x *= 2;
    goto *labels[(int)*program++];
stop:
    return x;
}

FUNCTION int workload(void)
{
    int sum = 0;
    in_workload = 1;
    for (int i = 0; i < 7; i++)
        sum += OPAQUE(&branchy)(i, 3);
    sum += interpret(OPAQUE(&"\0\1\0\2"[0]), 1);
    in_workload = 0;
    return sum;
}

int main(void)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    CHECK(single_step(workload) == 59);
    CHECK(steps > 100);
    puts("ok");
}
