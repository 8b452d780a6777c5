#include "asm.inc"

// 1.6 MB, all of which runs.
    .p2align 4
begin much_code
    xor %eax, %eax
    .rept 125000
    movabs $0x100000001, %rdx
    add %rdx, %rax
    .endr
    ret
end much_code
