    .section .rodata
    .p2align 2
    .long target - .
