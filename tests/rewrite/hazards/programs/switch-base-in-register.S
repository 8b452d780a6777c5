#include "asm.inc"

#include "cases.inc"

// Runs a string of bytes: 0 adds the constant before the table, 1 doubles, 2 stops.
    .p2align 4
begin hoisted
    save %rbx
    lea .Ltable(%rip), %rbx
    xor %esi, %esi
.Lnext:
    movzbl (%rdi), %ecx
    inc %rdi
    cmp $2, %ecx
    ja .Lnext
    movslq (%rbx, %rcx, 4), %rax
    add %rbx, %rax
    jmp *%rax
.Ladd:
    add -4(%rbx), %esi
    jmp .Lnext
.Ldouble:
    call double_esi
    jmp .Lnext
.Lstop:
    mov %rbx, (%rdx)
    mov %esi, %eax
    restore %rbx
    ret
end hoisted

    .p2align 4
begin double_esi
    add %esi, %esi
    ret
end double_esi

    .p2align 4
begin either_table
    and $1, %edi
    lea .Lleft(%rip), %rdx
    test %esi, %esi
    jz 1f
    lea .Lright(%rip), %rdx
1:  movslq (%rdx, %rdi, 4), %rax
    add %rdx, %rax
    jmp *%rax
    case .Ll0, 10
    case .Ll1, 11
    case .Lr0, 20
    case .Lr1, 21
end either_table

    .section .rodata
    .p2align 2
    .long 7
    .globl table
table:
.Ltable:
    .long .Ladd - .Ltable, .Ldouble - .Ltable, .Lstop - .Ltable
.Lleft:
    .long .Ll0 - .Lleft, .Ll1 - .Lleft
    .long 0, 0
.Lright:
    .long .Lr0 - .Lright, .Lr1 - .Lright
