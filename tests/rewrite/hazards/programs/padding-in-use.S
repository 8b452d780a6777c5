#include "asm.inc"

.macro wall name
begin \name
    .rept 70
    inc %eax
    .endr
    ret
end \name
.endm

    wall wall_before

// It has no unwind entry, so its old body runs, and runs through the padding.
    .globl falls_through_padding
falls_through_padding:
    add $100, %edi
    .skip 12, 0x90
begin add_one
    lea 1(%rdi), %eax
    ret
end add_one

// The jump to its second instruction rules out a five-byte entry jump.
begin needs_padding
    mov %edi, %eax
.Lsecond:
    add $3, %eax
    ret
end needs_padding
    .skip 2, 0x90
.Lin_padding:
    .skip 4, 0x90
begin add_two
    lea 2(%rdi), %eax
    ret
end add_two

    outsider jumps_into_padding, .Lin_padding
    outsider jumps_to_second, .Lsecond

    wall wall_after
