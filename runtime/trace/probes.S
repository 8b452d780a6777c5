// What the probes of a rewritten file call, having pushed their function's number. Every register
// is kept; the arithmetic flags are the probe's to save. The common cases are done here, as in
// recorder.h, and all others in probes.c.
#include "../macros.inc"
#include "link.inc"
#include "session.h"

.macro leave_probe
    .cfi_remember_state
    .irp reg, %rdx, %rcx, %rax
    restore \reg
    .endr
    ret
    .cfi_restore_state
.endm

// Above the three saved registers and the return address.
#define NUMBER 32
// Above that, what the probe stepped over.
#define PROGRAM_STACK (NUMBER + 8 + PROBE_STACK_BYTES)

// Takes the link in rcx. Leaves the session there, and the thread's slot in rdx.
.macro find_thread otherwise
    mov LINK_TID_OFFSET(%rcx), %eax
    test %eax, %eax
    jz \otherwise
    mov %fs:(%rax), %eax
    mov %eax, %edx
    and $THREAD_CACHE_SLOTS - 1, %edx
    mov LINK_CACHE(%rcx, %rdx, 4), %edx
    mov LINK_SESSION(%rcx), %rcx
    add %rcx, %rdx
    cmp %eax, (%rdx)
    jne \otherwise
.endm

.macro write_record kind, full
    save %rsi
    mov %rdx, %rsi
    rdtsc
    save %rdi
    mov $RECORD_BYTES, %edi
    xadd %rdi, SLOT_CURSOR(%rsi)
    cmp $CHUNK_BYTES - RECORD_BYTES, %edi
    .cfi_remember_state
    ja 8f
    mov %edi, %esi
    shr $32, %rdi
    add %rsi, %rcx
    prefetchw PREFETCH_BYTES(%rcx, %rdi)
    mov %eax, 4(%rcx, %rdi)
    mov NUMBER + 16(%rsp), %eax
    or $\kind << RECORD_KIND_SHIFT, %eax
    mov %eax, (%rcx, %rdi)
    lea PROGRAM_STACK + 16(%rsp), %rax
    shl $16, %rax
    mov %dx, %ax
    mov %rax, 8(%rcx, %rdi)
    restore %rdi
    restore %rsi
    leave_probe
    // Records of this size leave no room to pad, so the reservation needs no undoing.
    .cfi_restore_state
8:  restore %rdi
    restore %rsi
    jmp \full
.endm

// A program may make a muted call every few nanoseconds, and then each load that waits for another
// shows. So its main thread has a way that needs fewer.
.macro count_if_muted unmuted, slow
    mov NUMBER(%rsp), %eax
    movzwl LINK_MUTES(%rcx, %rax, 2), %eax
    test %eax, %eax
    jz \unmuted
    mov LINK_TID_OFFSET(%rcx), %edx
    test %edx, %edx
    jz \slow
    mov %fs:(%rdx), %edx
    cmp LINK_MAIN_TID(%rcx), %edx
    jne 6f
    mov LINK_SESSION(%rcx), %rdx
    mov LINK_MAIN_COUNTS(%rcx), %rcx
    testb $DETOUR_SILENT, SESSION_DETOUR(%rdx)
    jnz 7f
    incq (%rcx, %rax, 8)
7:  leave_probe
6:  find_thread \slow
    testb $DETOUR_SILENT, SESSION_DETOUR(%rcx)
    jnz 7b
    mov SLOT_COUNTS(%rdx), %edx
    test %edx, %edx
    jz \slow
    mov NUMBER(%rsp), %eax
    movzwl SESSION_MUTES(%rcx, %rax, 2), %eax
    add %rdx, %rcx
    incq (%rcx, %rax, 8)
    leave_probe
.endm

.macro probe name, kind
    .balign 64
    begin_function \name
    .irp reg, %rax, %rcx, %rdx
    save \reg
    .endr
    load_link %rcx
    .if \kind == RECORD_ENTER
    count_if_muted 1f, 3f
    .endif
1:  find_thread 3f
    cmpl $0, SESSION_DETOUR(%rcx)
    jne 2f
    .if \kind != RECORD_UNWOUND
    mov NUMBER(%rsp), %eax
    cmpw $0, SESSION_MUTES(%rcx, %rax, 2)
    .endif
    .if \kind == RECORD_ENTER
    jne 3f
    .elseif \kind == RECORD_EXIT
    jne 4f
    .endif
    write_record \kind, 3f
2:  testl $DETOUR_SILENT, SESSION_DETOUR(%rcx)
    jz 3f
4:  leave_probe
3:  mov NUMBER(%rsp), %eax
    or $\kind << RECORD_KIND_SHIFT, %eax
    lea PROGRAM_STACK(%rsp), %rdx
    lea run_probe(%rip), %rcx
    call hone_call_c
    leave_probe
    end_function \name
.endm

probe hone_trace_enter, RECORD_ENTER
probe hone_trace_exit, RECORD_EXIT
probe hone_trace_unwound, RECORD_UNWOUND
