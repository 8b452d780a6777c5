// Jumps through the table of offsets at `table`, as position-independent code does.
.macro dispatch table, index
    lea \table(%rip), %rdx
    movslq (%rdx, \index, 4), %rax
    add %rdx, %rax
    jmp *%rax
.endm

.macro case label, result
\label:
    mov $(\result), %eax
    ret
.endm
