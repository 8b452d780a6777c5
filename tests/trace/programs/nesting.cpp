// Each `case_` function leaves its callees in some unusual way, and then calls `after`.
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#define TRACED extern "C" __attribute__((noipa))
// Keeps the call before it from being a tail call.
#define STAY asm volatile("")

static sigjmp_buf landing;
static volatile int sink;

TRACED void after()
{
    sink++;
}

// Makes its call from deeper on the stack than the frames that have just been left.
__attribute__((noipa)) static void untraced()
{
    volatile char room[4096];
    room[0] = 0;
    after();
    sink += room[0];
}

TRACED void thrower()
{
    throw 1;
}

TRACED void jumper()
{
    siglongjmp(landing, 1);
}

TRACED void middle(void (*leave)())
{
    leave();
    STAY;
}

TRACED void case_throw()
{
    try {
        middle(thrower);
    } catch (int) {
        untraced();
    }
}

TRACED void case_longjmp()
{
    if (!sigsetjmp(landing, 1))
        middle(jumper);
    untraced();
    STAY;
}

TRACED void tail()
{
    after();
}

TRACED void tail_by_pointer(void (*next)())
{
    next();
}

TRACED void case_tail()
{
    tail();
    tail_by_pointer(after);
    STAY;
}

TRACED void case_recursion(int depth)
{
    if (depth)
        case_recursion(depth - 1);
    STAY;
}

TRACED void handler(int number)
{
    after();
    if (number == SIGUSR2)
        siglongjmp(landing, 1);
}

TRACED void raiser(int number)
{
    raise(number);
    STAY;
}

TRACED void case_signal()
{
    raiser(SIGUSR1);
    if (!sigsetjmp(landing, 1))
        raiser(SIGUSR2);
    untraced();
    STAY;
}

int main(int argc, char **)
{
    // Above every frame that the handler interrupts.
    char signal_stack[1 << 16];
    stack_t stack = {signal_stack, 0, sizeof signal_stack};
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    if (argc > 1)
        sigaltstack(&stack, nullptr);
    sigaction(SIGUSR1, &action, nullptr);
    sigaction(SIGUSR2, &action, nullptr);
    case_throw();
    case_longjmp();
    case_tail();
    case_recursion(2);
    case_signal();
    printf("%d\n", sink);
}
