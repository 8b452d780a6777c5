#include "asm.inc"

// Each calls its argument twice, and adds the results. The callee is not known here.
.macro caller name
    .p2align 4
begin \name
    save %rbx
    mov %rdi, %rbx
    call *%rbx
.L\name\()_first:
    xchg %rax, %rbx
    call *%rax
.L\name\()_second:
    add %ebx, %eax
    restore %rbx
    ret
end \name
.endm

    caller absolute_caller
    caller relative_caller

    .data
    .p2align 3
    .globl absolute_frames
absolute_frames:
    .quad .Labsolute_caller_first, 1
    .quad .Labsolute_caller_second, 20

    .section .rodata
    .p2align 2
    .globl relative_frames
relative_frames:
    .long .Lrelative_caller_first - ., 300
    .long .Lrelative_caller_second - ., 4000
