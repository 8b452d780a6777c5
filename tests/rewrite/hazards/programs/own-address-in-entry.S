#include "asm.inc"

// As the large code model does.
    .p2align 4
begin find_got
    save %rbx
1:  lea 1b(%rip), %rax
    movabs $_GLOBAL_OFFSET_TABLE_ - 1b, %r11
    add %r11, %rax
    restore %rbx
    ret
end find_got

    .p2align 4
begin loop_by_pointer
    xor %eax, %eax
1:  lea 1b(%rip), %rdx
    add $3, %eax
    dec %edi
    jz 2f
    jmp *%rdx
2:  ret
end loop_by_pointer
