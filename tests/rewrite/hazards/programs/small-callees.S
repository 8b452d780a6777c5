#include "asm.inc"

    .p2align 4
begin stack_misalignment
    lea 8(%rsp), %rax
    and $15, %eax
    ret
end stack_misalignment

    .p2align 4
begin eighth_argument
    mov 16(%rsp), %rax
    ret
end eighth_argument

// The first byte of the instruction that called it.
    .p2align 4
begin calling_opcode
    mov (%rsp), %rax
    movzbl -5(%rax), %eax
    ret
end calling_opcode

    .p2align 4
begin jump_to
    mov %rdi, %rax
    mov %rsi, %rdi
    jmp *%rax
end jump_to
