#include "asm.inc"

// Changes only %rbx, by way of a branch and a loop.
    .p2align 4
begin frugal
    test $1, %bl
    jz 2f
1:  inc %rbx
    test $3, %bl
    jnz 1b
2:  ret
end frugal

// Returns 17 * n, from copies of n that lived through two calls.
    .p2align 4
begin keeps_registers
    save %rbx
    mov %rdi, %rbx
    .irp register, rax, rcx, rdx, rsi, r8, r9, r10, r11
    mov %rdi, %\register
    .endr
    .irp n, 0, 1, 2, 7, 8, 13, 14, 15
    movq %rdi, %xmm\n
    .endr

    call frugal
    call *.Lfrugal(%rip)

    .irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    add %\register, %rax
    .endr
    .irp n, 0, 1, 2, 7, 8, 13, 14, 15
    movq %xmm\n, %rcx
    add %rcx, %rax
    .endr
    restore %rbx
    ret
end keeps_registers

    .data
    .p2align 3
.Lfrugal:
    .quad frugal
