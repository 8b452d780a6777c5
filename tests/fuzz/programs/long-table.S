// choose(i) is 1 through a jump table of over 2^20 entries, but 2 through the last of them.
    .text
    .globl choose
    .type choose, @function
choose:
    .cfi_startproc
    cmp $0x100000, %edi
    ja 1f
    mov %edi, %edi
    lea table(%rip), %rdx
    movslq (%rdx,%rdi,4), %rax
    add %rdx, %rax
    jmp *%rax
1:  mov $1, %eax
    ret
2:  mov $2, %eax
    ret
    .cfi_endproc
    .size choose, . - choose

    .section .rodata
    .balign 4
table:
    .rept 0x100000
    .long 1b - table
    .endr
    .long 2b - table

    .section .note.GNU-stack, "", @progbits
