// The ways into the runtime. Each keeps every register and flag, since it is called from the
// middle of code that does not expect a call.
#include "macros.inc"

// After `begin`, the caller's last push is at CALLER(%rbx).
#define CALLER 96

.macro begin name
    begin_function \name
    pushfq
    .cfi_adjust_cfa_offset 8
    .irp reg, %rax, %rbx, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10, %r11
    save \reg
    .endr
    mov %rsp, %rbx
    .cfi_def_cfa_register %rbx
    and $-16, %rsp
    cld
.endm

.macro finish name
    mov %rbx, %rsp
    .cfi_def_cfa_register %rsp
    .irp reg, %r11, %r10, %r9, %r8, %rdi, %rsi, %rdx, %rcx, %rbx, %rax
    restore \reg
    .endr
    popfq
    .cfi_adjust_cfa_offset -8
    ret
    end_function \name
.endm

begin hone_start
    call start
finish hone_start

// The caller has the result of fork.
begin hone_forked
    mov %eax, %edi
    call forked
finish hone_forked

// The caller has pushed the target, then the site's number.
begin hone_note_target
    mov CALLER(%rbx), %rdi
    mov CALLER + 8(%rbx), %rsi
    call note_target
finish hone_note_target

// Takes the place of DT_INIT, so that a library maps its profile before the program can change its
// user or its root.
begin_init
    call hone_start
end_init
