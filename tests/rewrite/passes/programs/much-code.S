#include "asm.inc"

// 300 KB, all of which runs.
    .p2align 4
begin much_code
    xor %eax, %eax
    .rept 23000
    movabs $0x100000001, %rdx
    add %rdx, %rax
    .endr
    ret
end much_code
