#include "asm.inc"

#define KEY 0x5a

    .globl _start
_start:
    lea .Lpayload(%rip), %rax
    mov $(.Lend - .Lpayload), %ecx
1:  xorb $KEY, -1(%rax, %rcx)
    loop 1b
    jmp *%rax

// exit(42)
.Lpayload:
    .irp byte, 0x6a, 60, 0x58, 0x6a, 42, 0x5f, 0x0f, 0x05
    .byte \byte ^ KEY
    .endr
.Lend:
