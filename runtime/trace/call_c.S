// The ways into probes.c.
#include "../macros.inc"

// Calls rcx with rax and rdx, and keeps the other registers.
begin_function hone_call_c
    pushfq
    .cfi_adjust_cfa_offset 8
    .irp reg, %rbx, %rsi, %rdi, %r8, %r9, %r10, %r11
    save \reg
    .endr
    mov %rsp, %rbx
    .cfi_def_cfa_register %rbx
    and $-16, %rsp
    cld
    mov %rax, %rdi
    mov %rdx, %rsi
    call *%rcx
    mov %rbx, %rsp
    .cfi_def_cfa_register %rsp
    .irp reg, %r11, %r10, %r9, %r8, %rdi, %rsi, %rbx
    restore \reg
    .endr
    popfq
    .cfi_adjust_cfa_offset -8
    ret
end_function hone_call_c

// Takes the place of DT_INIT, so that a file maps the session before the program can change its
// user or its root.
begin_init
    save %rdx
    lea start_probes(%rip), %rcx
    call hone_call_c
    restore %rdx
end_init
