#include "asm.inc"

// switch_stacks(void **from, void *to): its `ret` goes to whoever last left the other stack.
    .p2align 4
begin switch_stacks
    .irp register, rbx, rbp, r12, r13, r14, r15
    save %\register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, r15, r14, r13, r12, rbp, rbx
    restore %\register
    .endr
    ret
end switch_stacks
