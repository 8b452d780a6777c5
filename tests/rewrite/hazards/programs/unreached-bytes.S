#include "asm.inc"

    .p2align 4
begin two_doors
    mov %edi, %eax
1:  add $1, %eax
    ret
    .org two_doors + 8, 0x90
    imul $10, %edi, %eax
    jmp 1b
end two_doors
