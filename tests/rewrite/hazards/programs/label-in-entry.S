#include "asm.inc"

// Runs a string of bytes, after one increment: 0 increments, 1 doubles, 2 stops.
    .p2align 4
begin run_program
    xor %eax, %eax
.Lincrement:
    inc %eax
.Lnext:
    movzbl (%rdi), %ecx
    inc %rdi
    lea .Llabels(%rip), %rdx
    jmp *(%rdx, %rcx, 8)
.Ldouble:
    add %eax, %eax
    jmp .Lnext
.Lstop:
    ret
end run_program
    .p2align 4

    .globl run_from_old_body
run_from_old_body:
    mov $10, %eax
    jmp .Ldouble

    .section .data.rel.ro, "aw"
    .p2align 3
.Llabels:
    .quad .Lincrement, .Ldouble, .Lstop
