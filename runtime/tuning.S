// The way into tuning.c, which takes the place of DT_INIT.
#include "macros.inc"

begin_init
    .irp reg, %rdi, %rsi, %rdx
    push \reg
    .cfi_adjust_cfa_offset 8
    .endr
    lea hone_config(%rip), %rdi
    mov %rdx, %rsi
    call apply_tuning
    .irp reg, %rdx, %rsi, %rdi
    pop \reg
    .cfi_adjust_cfa_offset -8
    .endr
end_init

// The tool fills this TuningConfig in.
    .balign 8
hone_config:
    .zero 48
