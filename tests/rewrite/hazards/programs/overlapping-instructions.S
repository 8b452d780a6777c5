#include "asm.inc"

    .p2align 4
begin increment
    test %esi, %esi
    jz 1f
    lock
1:  incl (%rdi)
    ret
end increment

    .p2align 4
begin hidden_return
    mov $7, %eax
    test %edi, %edi
    jz 1f + 1
1:  mov $0xc3c0ff, %eax  // holds `inc %eax; ret`
    ret
end hidden_return
