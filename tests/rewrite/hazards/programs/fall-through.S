#include "asm.inc"

    .p2align 5
begin direct
    add $1000, %edi
end direct

begin through_padding
    add $2000, %edi
end through_padding
    .p2align 5

begin after_branch
1:  add $1000, %edi
    cmp $10000, %edi
    jl 1b
end after_branch

begin after_call
    call double_edi
end after_call

begin last
    lea 1000(%rdi), %eax
    ret
end last

    .p2align 4
begin double_edi
    imul $2, %edi, %edi
    nopl (%rax)
    ret
end double_edi
