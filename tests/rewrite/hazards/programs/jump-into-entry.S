#include "asm.inc"

// Each target returns its first argument plus its second; entered late, %eax plus its second.
.macro target name
    .p2align 4
begin \name
    mov %edi, %eax
.L\name\()_late:
    add %esi, %eax
    nopl 0(%rax)
    ret
end \name
.endm

    target near_target

// No unwind entry, so only a scan of the raw bytes finds this two-byte jump.
    .globl near_jumper
near_jumper:
    lea (%rdi, %rdi), %eax
    jmp .Lnear_target_late

    target far_target
    target shared_target

    .p2align 4
begin understood_jumper
    lea (%rdi, %rdi), %eax
    jmp .Lshared_target_late
end understood_jumper

    .skip 300, 0xcc
    .globl far_jumper
far_jumper:
    lea (%rdi, %rdi), %eax
    test %edi, %edi
    jns .Lfar_target_late
    ret
