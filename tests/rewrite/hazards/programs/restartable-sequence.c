#include "check.h"
#include <signal.h>
#include <sys/rseq.h>
#include <sys/time.h>

int wait_for_abort(void *critical_section);

static void interrupt(int number)
{
    (void)number;
}

int main(void)
{
    if (__rseq_size == 0) {
        puts("this kernel has no rseq");
        return 0;
    }
    struct rseq *area = (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
    signal(SIGALRM, interrupt);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    CHECK(wait_for_abort(&area->rseq_cs) == 1);
    puts("ok");
}
