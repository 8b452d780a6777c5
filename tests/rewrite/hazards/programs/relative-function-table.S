#include "asm.inc"

// Both are so short that an entry, mistaken for an offset from itself, points past their ends.
    .p2align 4
begin first
    imul $1000, %edi, %eax
    ret
end first

    .p2align 4
begin second
    imul $2000, %edi, %eax
    ret
end second
    .p2align 4

    .section .rodata
    .p2align 2
    .globl offsets
offsets:
    .long 0, 0, first - offsets, second - offsets
