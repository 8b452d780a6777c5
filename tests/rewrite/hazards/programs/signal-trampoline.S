#include "asm.inc"

#include <sys/syscall.h>

    .p2align 4
begin restorer
    .cfi_signal_frame
    .cfi_undefined %rip
    mov $SYS_rt_sigreturn, %rax
    syscall
end restorer
    .p2align 4
