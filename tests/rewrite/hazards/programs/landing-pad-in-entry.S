#include "asm.inc"

// (callback, counter): calls back, and increments *counter if an exception passes.
    .p2align 4
begin call_with_cleanup
    .cfi_personality 0x9b, .Lpersonality
    .cfi_lsda 0x1b, .Lexceptions
.Lstart:
    jmp .Lbody
    .cfi_def_cfa_offset 16
    .cfi_offset %rbx, -16
.Lpad:
    incl (%rbx)
    mov %rax, %rdi
.Lresume:
    call _Unwind_Resume@PLT
.Lresumed:
    ud2
    .cfi_def_cfa_offset 8
    .cfi_restore %rbx
.Lbody:
    save %rbx
    mov %rsi, %rbx
.Lcall:
    call *%rdi
.Lcalled:
    restore %rbx
    ret
end call_with_cleanup

    .p2align 4
    outsider call_in_old_body, .Lbody

    .section .gcc_except_table, "a"
.Lexceptions:
    .byte 0xff, 0xff, 1  // no LPStart, no types, call sites in ULEB128
    .uleb128 2f - 1f
1:  .uleb128 .Lresume - .Lstart, .Lresumed - .Lresume, 0, 0
    .uleb128 .Lcall - .Lstart, .Lcalled - .Lcall, .Lpad - .Lstart, 0
2:

    .section .data.rel.ro, "aw"
    .p2align 3
.Lpersonality:
    .quad __gxx_personality_v0
