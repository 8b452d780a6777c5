#include "asm.inc"

    .p2align 4
begin store_immediates
    movb $0x11, cells(%rip)
    movw $0x2222, cells + 8(%rip)
    movl $0x33333333, cells + 16(%rip)
    movq $-4, cells + 24(%rip)
    ret
end store_immediates

    .p2align 4
begin compute_with_immediates
    lock addl $0x1000, cells(%rip)
    shlq $4, cells + 8(%rip)
    btsq $40, cells + 16(%rip)
    imul $1000, cells + 24(%rip), %rax
    pshufd $2, .Lvector(%rip), %xmm0
    movd %xmm0, %ecx
    add %rcx, %rax
    cmpl $0x1011, cells(%rip)
    jne 1f
    testb $0x10, cells(%rip)
    jnz 2f
1:  xor %eax, %eax
2:  ret
end compute_with_immediates

    .p2align 4
begin with_avx
    vpshufd $3, .Lvector(%rip), %xmm0
    vpinsrd $1, .Lvector(%rip), %xmm0, %xmm0
    vpcmpeqd %xmm1, %xmm1, %xmm1
    vpblendvb %xmm1, .Lvector(%rip), %xmm0, %xmm2  // the fourth register is in an immediate
    vpaddd %xmm2, %xmm0, %xmm0
    vmovq %xmm0, %rax
    ret
end with_avx

    .p2align 4
begin with_avx512
    vpxor %xmm0, %xmm0, %xmm0
    vpternlogd $0xaa, .Lvector + 4(%rip){1to16}, %zmm0, %zmm0
    vmovd %xmm0, %eax
    vzeroupper
    ret
end with_avx512

    .p2align 4
begin through_memory
    pushq cells + 24(%rip)
    .cfi_adjust_cfa_offset 8
    call *.Lpointer(%rip)
    popq cells(%rip)
    .cfi_adjust_cfa_offset -8
    jmp *.Lpointer(%rip)
end through_memory

    .p2align 4
begin increment_cell
    incq cells + 24(%rip)
    ret
end increment_cell

    .data
    .p2align 4
.Lvector:
    .long 10, 20, 30, 40
.Lpointer:
    .quad increment_cell
    .globl cells
cells:
    .quad 0, 0, 0, 0
    .size cells, . - cells
