#include "asm.inc"

    .section .rodata
    .p2align 2
    .globl self_relative
self_relative:
    .long by_offset - .
