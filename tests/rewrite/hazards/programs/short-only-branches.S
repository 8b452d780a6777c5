#include "asm.inc"

    .p2align 4
begin sum_to
    mov %rdi, %rcx
    xor %eax, %eax
    jrcxz 3f
1:  test $1, %cl
    jz 2f
    // Nearly all that a short branch can span, so that any probe puts it out of reach.
    .rept 18
    inc %rax
    dec %rax
    .endr
2:  add %rcx, %rax
    loop 1b
3:  ret
end sum_to

// (bytes, count, byte): how many are left after the scan stops.
.macro scanner name, branch
    .p2align 4
begin \name
    mov %rsi, %rcx
1:  inc %rdi
    cmp %dl, -1(%rdi)
    \branch 1b
    mov %rcx, %rax
    ret
end \name
.endm
    scanner find_byte, loopne
    scanner skip_byte, loope

    .p2align 4
begin low_half_is_zero
    mov %rdi, %rcx
    mov $1, %eax
    jecxz 1f
    xor %eax, %eax
1:  ret
end low_half_is_zero
