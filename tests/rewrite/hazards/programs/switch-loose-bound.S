#include "asm.inc"

#include "cases.inc"

    .p2align 4
begin loose
    cmp $3, %rdi
    jae .Lloose_default
    dispatch .Lloose, %rdi
    case .Lloose_0, 10
    case .Lloose_1, 11
    case .Lloose_default, 0
end loose

    .p2align 4
begin neighbour
    mov %edi, %eax
    and $0, %edi
    jmp 1f
    .skip 3, 0x90
    case .Lneighbour_0, 20
1:  dispatch .Lneighbour, %rdi
end neighbour

    .section .rodata
    .p2align 2
.Lloose:
    .long .Lloose_0 - .Lloose, .Lloose_1 - .Lloose
.Lneighbour:
    .long .Lneighbour_0 - .Lneighbour
