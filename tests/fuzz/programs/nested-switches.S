// Each switch is reached only through the one before, and uses the base that the first one loads.
.macro nest name, depth
    .text
    .type \name, @function
\name:
    .cfi_startproc
    .rept \depth
    lea 8f(%rip), %rdx
    and $1, %edi
    movslq (%rdx,%rdi,4), %rax
    add %rdx, %rax
    jmp *%rax
    .pushsection .rodata
    .balign 4
8:  .long 9f - 8b, 9f - 8b
    .popsection
9:
    .endr
    ret
    .cfi_endproc
    .size \name, . - \name
.endm

    nest deep, 50
    nest too_deep, 70

    .section .note.GNU-stack, "", @progbits
