#include "asm.inc"

.macro label name
    .globl \name
\name:
.endm

// Returns the word that its argument points to.
.macro loader name
    .p2align 4
begin \name
    nopl 0(%rax, %rax)
    xor %eax, %eax
label \name\()_begin
    add (%rdi), %rax
label \name\()_end
    ret
end \name
.endm

// Returns what its argument returns.
.macro caller name
    .p2align 4
begin \name
    save %rbx
    call *%rdi
    restore %rbx
    ret
end \name
.endm

    loader ranged
    loader keyed
    loader listed
    loader unwatched
    caller stored
    caller after_stored
    caller sized
    caller first_of_two
    caller second_of_two
    caller after_two

    .section .data.rel.ro, "aw"
    .p2align 3
label listed_range
    .quad listed_begin, listed_end
