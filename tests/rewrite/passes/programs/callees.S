#include "asm.inc"

// Calls `callee` with its own argument, and adds 1 to the result.
.macro caller name, callee
    .p2align 4
begin \name
    save %rbx
    mov $1, %ebx
    call \callee
    add %rbx, %rax
    restore %rbx
    ret
end \name
.endm

caller calls_leaf, leaf
begin leaf
    lea 0x111(%rdi), %rax
    ret
end leaf

// It may fault, and has a branch that never runs.
caller calls_loader, loader
begin loader
    mov loaded(%rip), %rax
    test %rdi, %rdi
    js 1f
    add %rdi, %rax
    ret
1:  sub loaded(%rip), %rax
    ret
end loader

    .pushsection .rodata
loaded:
    .quad 0x555
    .popsection

// It borrows the caller's rbx, and r12, which the caller has not saved. It also uses the red zone.
.macro framed_callee name
begin \name
    save %rbx
    save %r12
    mov %rdi, -128(%rsp)
    mov $0x222, %ebx
    mov -128(%rsp), %r12
    lea (%rbx,%r12), %rax
    restore %r12
    restore %rbx
    ret
end \name
.endm

caller calls_framed, framed
framed_callee framed

caller calls_middle, middle
begin middle
    save %rbp
    mov $0x333, %ebp
    call inner
    add %rbp, %rax
    restore %rbp
    ret
end middle

framed_callee inner

caller calls_forwarder, forwarder
begin forwarder
    add $0x444, %rdi
    jmp if_aligned
end forwarder

// Gives its argument back if the stack is aligned as the ABI demands.
    .p2align 4
begin if_aligned
    lea 8(%rsp), %rax
    and $15, %eax
    add %rdi, %rax
    ret
end if_aligned

    .p2align 4
begin calls_with_stack_arguments
    push %rdi
    .cfi_adjust_cfa_offset 8
    push %rdi
    .cfi_adjust_cfa_offset 8
    push $0x555
    .cfi_adjust_cfa_offset 8
    call subtract_on_stack
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    ret
end calls_with_stack_arguments

begin subtract_on_stack
    mov 16(%rsp), %rax
    sub 8(%rsp), %rax
    ret
end subtract_on_stack
