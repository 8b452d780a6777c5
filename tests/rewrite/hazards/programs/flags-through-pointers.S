// Flags cross indirect calls, tail jumps and wrappers.
#include "asm.inc"

.macro function name
    .p2align 4
begin \name
    nopl 0(%rax, %rax)
.endm

// A branch that needs no flags, so that there is an edge to count.
.macro fork
    mov $0, %ecx
    jrcxz 1f
    nop
1:
.endm

#ifdef READERS
function sign
    sets %al
    movzbl %al, %eax
    ret
end sign

function wraps_sign
    call sign
    ret
end wraps_sign

// (value, reader): the value's top bit.
function top_bit
    or $0, %rdi
    fork
    call jumps_on
    ret
end top_bit

function jumps_on
    fork
    jmp *%rsi
end jumps_on
#elif defined RETURNERS
// (value): its top bit, in the sign flag.
function tests_sign
    or $0, %rdi
    fork
    ret
end tests_sign

function wraps_tests_sign
    call tests_sign_too
    ret
end wraps_tests_sign

function tests_sign_too
    or $0, %rdi
    fork
    ret
end tests_sign_too

// (value, tester)
function top_bit
    call *%rsi
    jmp 1f
1:  sets %al
    movzbl %al, %eax
    ret
end top_bit
#elif defined LIBRARY
function sign
    sets %al
    movzbl %al, %eax
    ret
end sign

function top_bit
    call *%rsi
    sets %al
    movzbl %al, %eax
    ret
end top_bit
#else
// The other side of these two is in another file.
function gives_top_bit
    test %rdi, %rdi
    fork
    call *%rsi
    ret
end gives_top_bit

function returns_top_bit
    test %rdi, %rdi
    fork
    ret
end returns_top_bit
#endif
