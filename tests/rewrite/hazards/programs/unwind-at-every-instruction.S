#include "asm.inc"

#define TRAP_FLAG 0x100

.macro change_flags operation, mask
    pushf
    .cfi_adjust_cfa_offset 8
    \operation $(\mask), (%rsp)
    popf
    .cfi_adjust_cfa_offset -8
.endm

// Calls its argument with a trap after every instruction, and a known value in each saved register.
    .p2align 4
begin single_step
    .irp register, rbx, rbp, r12, r13, r14, r15
    save %\register
    .endr
    save %rdi
    mov %rsp, stepping_frame(%rip)
    mov $1003, %ebx
    mov $1006, %ebp
    .irp n, 12, 13, 14, 15
    mov $(1000 + \n), %r\n
    .endr
    change_flags orl, TRAP_FLAG
    call *%rdi
    change_flags andl, ~TRAP_FLAG
    .irp register, rdi, r15, r14, r13, r12, rbp, rbx
    restore %\register
    .endr
    ret
end single_step

// Its probes must save the flags.
    .p2align 4
begin carry_loop
    mov $0, %eax
    stc
1:  adc %edi, %eax
    jz 2f
    dec %edi
    jnz 1b
2:  ret
end carry_loop

// Its entry jump is a short one, into padding.
    .p2align 4
begin short_entry
    mov %edi, %eax
    ret
end short_entry
begin neighbour
    mov %edi, %eax
    ret
end neighbour
    .p2align 5
