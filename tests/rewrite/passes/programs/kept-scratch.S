#include "asm.inc"

// long sum_with(long (*step)(long), long count): r10 and r11 outlive each call.
    .p2align 4
begin sum_with
    save %rbx
    save %rbp
    save %r12
    mov %rdi, %rbx
    mov %rsi, %rbp
    xor %r12d, %r12d
    mov $0x1000, %r10d
    mov $0x2000, %r11d
    jmp 1f
    .p2align 4
1:  mov %rbp, %rdi
    jmp 2f
2:  call *%rbx
    add %rax, %r12
    test $1, %bpl
    jz 3f
    add %r10, %r12
    add %r11, %r12
3:  dec %rbp
    jnz 1b
    mov %r12, %rax
    restore %r12
    restore %rbp
    restore %rbx
    ret
end sum_with

// It reads what its caller left in r11.
    .p2align 4
begin add_r11
    lea 0x111(%rdi,%r11), %rax
    nopl 0(%rax)
    ret
end add_r11

// long shadow_or_zero(long): without a shadow stack, rdssp leaves its register alone.
    .p2align 4
begin shadow_or_zero
    xor %eax, %eax
    test $1, %dil
    jz 1f
    js 1f
    rdsspq %rax
1:  ret
end shadow_or_zero
