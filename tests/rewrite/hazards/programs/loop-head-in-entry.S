#include "asm.inc"

    .p2align 4
begin sum_to
    xor %eax, %eax
1:  add %edi, %eax
    dec %edi
    jnz 1b
    ret
end sum_to
    .nops 8  // room for the far jump, whatever the linker puts nearby

// The entry itself is the loop head.
    .p2align 4
begin count_down
1:  add $3, %esi
    dec %edi
    jnz 1b
    mov %esi, %eax
    ret
end count_down

    .p2align 4
begin sum_with_side_door
    xor %eax, %eax
1:  add %edi, %eax
    dec %edi
.Lside_door:
    test %edi, %edi
    jnz 1b
    ret
end sum_with_side_door

    .p2align 4
    .globl enter_by_side_door
enter_by_side_door:
    mov $1000, %eax
    jmp .Lside_door
