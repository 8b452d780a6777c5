// The whole runtime of an optimized file with much hot code. It takes the place of DT_INIT, and
// advises the kernel to back that code with huge pages of the file's own cache. Nothing is copied, so
// processes still share the code and profilers still name it. A refusal is ignored.
#include "macros.inc"

#include <asm/unistd.h>

#define MADV_HUGEPAGE 14

begin_init
    .irp reg, %rdi, %rsi, %rdx
    push \reg
    .cfi_adjust_cfa_offset 8
    .endr
    lea hone_config(%rip), %rdi
    mov 8(%rdi), %rsi
    add (%rdi), %rdi
    mov $MADV_HUGEPAGE, %edx
    mov $__NR_madvise, %eax
    syscall
    .irp reg, %rdx, %rsi, %rdi
    pop \reg
    .cfi_adjust_cfa_offset -8
    .endr
end_init

// The tool fills this in: the distance from here to the hot code, and its size.
    .balign 8
hone_config:
    .quad 0, 0
