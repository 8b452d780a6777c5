// The way into huge_pages.c, which takes the place of DT_INIT.
#include "macros.inc"

begin_init
    .irp reg, %rdi, %rsi, %rdx
    push \reg
    .cfi_adjust_cfa_offset 8
    .endr
    lea hone_config(%rip), %rdi
    mov 8(%rdi), %rsi
    add (%rdi), %rdi
    call advise_huge_pages
    .irp reg, %rdx, %rsi, %rdi
    pop \reg
    .cfi_adjust_cfa_offset -8
    .endr
end_init

// The tool fills this in: the distance from here to the hot code, and its size.
    .balign 8
hone_config:
    .quad 0, 0
