#include "asm.inc"

// A round has an odd length, so its branch and its call come to lie at every offset.
    .p2align 4
begin many_branches
    save %rbx
    xor %eax, %eax
    .rept 40
    cmp $1, %edi
    je 1f
    add $3, %eax
1:  inc %eax
    call *%rsi
    not %ebx
    not %rbx
    .endr
    restore %rbx
    ret
end many_branches

    .p2align 4
begin add_five
    lea 5(%rax), %eax
    not %ecx
    ret
end add_five
