#include "asm.inc"

// (n, target): adds up 1 to n. The loop's back edge goes to `target`, which the caller works out
// to be the second instruction. Nothing in the file refers to that.
.macro summer name
begin \name
    xor %eax, %eax
    add %edi, %eax
    dec %edi
    jz 2f
    jmp *%rsi
2:  ret
end \name
.endm

    .p2align 5
    summer padded
    .p2align 6

// No padding within reach of a short jump.
begin wall_before
    .rept 70
    inc %eax
    .endr
    ret
end wall_before
    summer cramped
begin wall_after
    .rept 70
    inc %eax
    .endr
    ret
end wall_after
