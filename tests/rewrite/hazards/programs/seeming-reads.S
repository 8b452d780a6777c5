    .text
// The unwind row names rax one instruction before it is loaded.
    .globl early_row
    .type early_row, @function
early_row:
    .cfi_startproc
    test $1, %edi
    je 1f
    add $2, %edi
1:  add $1, %edi
    .cfi_def_cfa %rax, 0
    lea 8(%rsp), %rax
    .cfi_def_cfa %rsp, 8
    mov %edi, %eax
    ret
    .cfi_endproc
    .size early_row, . - early_row

    .type same_start, @function
same_start:
    .cfi_startproc
    mov $2, %ecx
    repz cmpsb
    sete %al
    movzbl %al, %eax
    ret
    .cfi_endproc
    .size same_start, . - same_start

// No flags are set between the branch and the callee's comparison.
    .globl compare_if
    .type compare_if, @function
compare_if:
    .cfi_startproc
    push %rbx
    .cfi_def_cfa_offset 16
    mov $0, %eax
    test $1, %edx
    je 1f
    call same_start
1:  add $8, %rsp
    .cfi_def_cfa_offset 8
    ret
    .cfi_endproc
    .size compare_if, . - compare_if

    .section .note.GNU-stack, "", @progbits
