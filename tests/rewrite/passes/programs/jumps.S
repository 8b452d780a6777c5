#include "asm.inc"

// Three jumps in a row, of which none falls into the next.
    .p2align 4
begin chained
    mov $0x111, %eax
    cmp $1, %edi
    jb 1f
    inc %eax
    cmp $2, %edi
    jb 1f
    inc %eax
    ret
1:  jmp 3f
2:  jmp 4f
3:  jmp 2b
4:  add $0x10, %eax
    ret
end chained

    .p2align 4
begin maybe_forwards
    cmp $0, %edi
    jne 1f
    jmp forwarded
1:  mov $0x222, %eax
    ret
end maybe_forwards

    .p2align 4
begin forwarded
    mov $0x333, %eax
    ret
end forwarded
