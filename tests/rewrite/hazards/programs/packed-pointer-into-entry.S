#include "asm.inc"

    .p2align 4
begin two_ways_in
    inc %edi
1:  lea 100(%rdi), %eax
    ret
end two_ways_in
    .p2align 5
begin unused
    ret
end unused

    .data
    .p2align 3
    .globl record
record:
    .byte 1
    .quad 1b
