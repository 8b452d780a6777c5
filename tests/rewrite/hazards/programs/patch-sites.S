#include "asm.inc"

    .p2align 4
begin feature
    mov $100, %eax
    add %edi, %eax
.Lsite:
    .byte 0x0f, 0x1f, 0x44, 0x00, 0x00
    ret
end feature

    .section patch_sites, "a"
    .p2align 2
    .globl patch_site
patch_site:
    .long .Lsite - .
