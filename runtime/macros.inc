// What the assembly files share.

    .section .note.GNU-stack, "", @progbits
    .text

.macro begin_function name
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

// hone_init takes the place of DT_INIT.
.macro begin_init
    begin_function hone_init
    endbr64
.endm

// The tool points the last four bytes at the old initializer.
.macro end_init
    .byte 0xe9
    .long 0
    end_function hone_init
.endm

// These push and pop a register, so that an unwinder can follow.
.macro save reg
    push \reg
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset \reg, 0
.endm

.macro restore reg
    pop \reg
    .cfi_adjust_cfa_offset -8
    .cfi_restore \reg
.endm
