#include "asm.inc"

    .p2align 4
begin call_and_pop
    call 1f
    .cfi_adjust_cfa_offset 8
1:  pop %rax
    .cfi_adjust_cfa_offset -8
    mov .Lconstant - 1b(%rax), %eax
    ret
end call_and_pop

    .p2align 4
begin get_pc
    mov (%rsp), %rax
    ret
end get_pc

    .p2align 4
begin through_thunk
    call get_pc
1:  mov .Lconstant - 1b(%rax), %eax
    ret
end through_thunk

    .p2align 4
begin fetch_argument
    mov (%rsp), %rax
    addq $4, (%rsp)
    mov (%rax), %eax
    ret
end fetch_argument

// The argument decodes as harmless instructions.
    .p2align 4
begin inline_argument
    call fetch_argument
    .long 0xc0ffc0ff
    ret
end inline_argument

    .p2align 4
.Lconstant:
    .long 12345
