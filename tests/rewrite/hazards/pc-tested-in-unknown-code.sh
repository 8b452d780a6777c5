# With no symbols and no unwind entries, a handler that is never called directly is in no function.
. "$TESTS/lib.sh"

cat >handler.S <<'END'
#include "asm.inc"
    .p2align 4
begin before
    ret
end before
    .globl resume_after_load
resume_after_load:
    lea guarded_load(%rip), %rax
    cmp %rax, 168(%rdx)
    jne 1f
    addq $3, 168(%rdx)
    ret
1:  ud2

    .p2align 4
begin load_or_zero
    mov $0, %eax
guarded_load:
    mov (%rdi), %rax
    ret
end load_or_zero
END
cat >main.c <<'END'
#include "check.h"
#include <signal.h>
void resume_after_load(int, siginfo_t *, void *);
long load_or_zero(const long *);
int main(void)
{
    struct sigaction action = {.sa_sigaction = resume_after_load, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    CHECK(load_or_zero(&(long){7}) == 7 && load_or_zero(NULL) == 0);
    puts("ok");
}
END
build main.c handler.S
rewritten main
left_alone reads-own-code load_or_zero
survives_rewriting
