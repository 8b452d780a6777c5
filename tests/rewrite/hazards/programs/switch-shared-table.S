#include "asm.inc"

#include "cases.inc"

    .p2align 4
begin owner
    test %rsi, %rsi
    jnz 1f
    cmp $1, %rdi
    ja .Ldefault
    dispatch .Ltable, %rdi
1:  cmp $3, %rdi
    ja .Ldefault
    dispatch .Ltable, %rdi
    case .L0, 10
    case .L1, 11
    case .L2, 12
    case .L3, 13
    case .Ldefault, -1
end owner

    .p2align 4
begin borrower
    and $3, %edi
    dispatch .Ltable, %rdi
end borrower

    .p2align 4
begin case_distance
    mov .Ltable + 12(%rip), %eax
    sub .Ltable(%rip), %eax
    ret
end case_distance

    .section .rodata
    .p2align 2
.Ltable:
    .long .L0 - .Ltable, .L1 - .Ltable, .L2 - .Ltable, .L3 - .Ltable
