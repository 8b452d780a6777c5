#include "check.h"
#include <ucontext.h>

static ucontext_t consumer, producers[2];
static char stacks[2][1 << 16];
static volatile long produced;

FUNCTION void yield(int self, long value)
{
    produced = value;
    CHECK(swapcontext(&producers[self], &consumer) == 0);
}

FUNCTION void generate(int self, int count)
{
    for (long i = 0; i < count; i++)
        yield(self, self ? i * i : i);
    produced = -1;
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        getcontext(&producers[i]);
        producers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        producers[i].uc_link = &consumer;
        makecontext(&producers[i], (void (*)(void))generate, 2, i, i ? 1000 : 20);
    }
    for (long i = 0; i <= 20; i++) {
        swapcontext(&consumer, &producers[0]);
        CHECK(produced == (i < 20 ? i : -1));
        swapcontext(&consumer, &producers[1]);
        CHECK(produced == i * i);
    }
    puts("ok");
}
