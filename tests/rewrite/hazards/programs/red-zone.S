#include "asm.inc"

// Stores 1 to 16 below the stack pointer, passes every kind of edge, and adds them up.
    .p2align 4
begin sum_in_red_zone
    mov $16, %ecx
1:  mov %rcx, -136(%rsp, %rcx, 8)
    dec %ecx
    jnz 1b

    and $1, %edi
    lea .Loffsets(%rip), %rdx
    movslq (%rdx, %rdi, 4), %rax
    add %rdx, %rax
    jmp *%rax
.Lcase0:
    nop
.Lcase1:
    lea .Llabels(%rip), %rdx
    mov (%rdx, %rdi, 8), %rax
    stc
    jmp *%rax
.Llabel0:
    nop
.Llabel1:
    mov $16, %ecx
    mov $0, %eax
2:  adc -136(%rsp, %rcx, 8), %rax
    dec %ecx
    jnz 2b
    ret
end sum_in_red_zone

    .section .rodata
    .p2align 2
.Loffsets:
    .long .Lcase0 - .Loffsets, .Lcase1 - .Loffsets

    .section .data.rel.ro, "aw"
    .p2align 3
.Llabels:
    .quad .Llabel0, .Llabel1
