// Like a large position-dependent program, this holds numbers that look like addresses of its code.
#include "asm.inc"

#ifndef __PIC__
begin noise
    .irp offset, 1, 2, 3, 4
    .rept 8
1:  mov $1b + \offset, %eax
    .pushsection .rodata
    .p2align 3
    .quad 1b + \offset
    .popsection
    .endr
    .endr
    ret
end noise

    // Keeps other data apart from those numbers.
    .section .rodata
    .fill 256
#endif
