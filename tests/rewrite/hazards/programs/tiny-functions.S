#include "asm.inc"

begin one_byte
    ret
end one_byte
begin two_bytes
    jmp .Lthree_bytes
end two_bytes
begin three_bytes
.Lthree_bytes:
    mov %edi, %eax
    ret
end three_bytes
begin four_bytes
    lea 4(%rdi), %eax
    ret
end four_bytes
begin five_bytes
    mov %edi, %eax
    neg %eax
    ret
end five_bytes
