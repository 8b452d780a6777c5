#include "asm.inc"

    .p2align 4
begin patched
    movabs $.Lvalue, %rax
    mov (%rax), %eax
    ret
end patched

    .p2align 4
begin unpatched
    mov .Lvalue(%rip), %eax
    ret
end unpatched

    .data
.Lvalue:
    .long 12345
