#include "asm.inc"

.macro function name
    .p2align 4
begin \name
.endm

// Returns -1, 0 or 1 by the flags of a signed comparison, in several blocks.
.macro return_order
    jl 8f
    jg 9f
    mov $0, %eax
    ret
8:  mov $-1, %eax
    ret
9:  mov $1, %eax
    ret
.endm

function three_way
    cmp %rsi, %rdi
    return_order
end three_way

// (sum, addend, count): the carry lives round the loop.
function add_long
    xor %eax, %eax
1:  mov (%rsi), %r8
    adc %r8, (%rdi)
    lea 8(%rsi), %rsi
    lea 8(%rdi), %rdi
    dec %rdx
    jnz 1b
    setc %al
    ret
end add_long

// lahf alone does not save the overflow flag.
function overflows
    add %esi, %edi
    js 1f
    jp 1f
    nop
1:  seto %al
    movzbl %al, %eax
    ret
end overflows

function flip_carry
    cmc
    nopl 0(%rax, %rax)
    ret
end flip_carry

function carry_in_and_out
    bt $0, %edi
    call flip_carry
    setc %al
    bt $1, %edi
    call *.Lflip_carry(%rip)
    setc %cl
    and $1, %eax
    and $1, %ecx
    lea (%rax, %rcx, 2), %eax
    ret
end carry_in_and_out

function across_table
    and $1, %edx
    lea .Loffsets(%rip), %rcx
    movslq (%rcx, %rdx, 4), %rax
    add %rcx, %rax
    cmp %rsi, %rdi
    jmp *%rax
.Ltable0:
    nop
.Ltable1:
    return_order
end across_table

function across_goto
    and $1, %edx
    lea .Llabels(%rip), %rcx
    mov (%rcx, %rdx, 8), %rax
    cmp %rsi, %rdi
    jmp *%rax
.Lgoto0:
    nop
.Lgoto1:
    return_order
end across_goto

// A shift by zero and a repeat of zero write no flag, though both usually do.
function partly_written
    xor %ecx, %ecx
    cmp %rsi, %rdi
    jne 1f
    nop
1:  shl %cl, %rdx
    repe cmpsb
    return_order
end partly_written

// (last of destination, last of source, count)
function copy_backwards
    std
1:  movsb
    dec %rdx
    jnz 1b
    cld
    ret
end copy_backwards

    .section .rodata
    .p2align 2
.Loffsets:
    .long .Ltable0 - .Loffsets, .Ltable1 - .Loffsets

    .section .data.rel.ro, "aw"
    .p2align 3
.Llabels:
    .quad .Lgoto0, .Lgoto1
    .quad 0
.Lflip_carry:
    .quad flip_carry
