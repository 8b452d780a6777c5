#include "asm.inc"

    .p2align 4
begin reads_inside
    jmp 2f
1:  .long 0x11223344, 0xe8e9eb0f
2:  lea 1b(%rip), %rax
    mov (%rax, %rdi, 4), %eax
    ret
end reads_inside

    .p2align 4
begin reads_between
    lea .Lbetween(%rip), %rax
    mov (%rax, %rdi, 4), %eax
    ret
end reads_between

// They look like padding, and lie next to a function too short for an entry jump.
.Lbetween:
    .long 0x90909090, 0x90909090, 0xcccccccc, 0xcccccccc
begin identity
    mov %edi, %eax
    ret
end identity

begin is_read
    mov $0x55667788, %eax
    ret
end is_read

    .p2align 4
begin reads_neighbour
    mov is_read + 1(%rip), %eax
    ret
end reads_neighbour
