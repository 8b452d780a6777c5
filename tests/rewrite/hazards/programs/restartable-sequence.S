#include "asm.inc"

// (address of rseq_cs): spins in a critical section. Returns 1 once aborted, or 0 if it never is.
    .p2align 4
begin wait_for_abort
    mov $3000000000, %ecx
    lea .Ldescriptor(%rip), %rax
    mov %rax, (%rdi)
.Lstart:
    dec %rcx
    jnz .Lstart
.Lend:
    xor %eax, %eax
    ret
    .byte 0x0f, 0xb9, 0x3d  // makes the signature the operand of a ud1
    .long 0x53053053
.Labort:
    mov $1, %eax
    ret
end wait_for_abort

    .data
    .p2align 5
.Ldescriptor:
    .long 0, 0
    .quad .Lstart, .Lend - .Lstart, .Labort
