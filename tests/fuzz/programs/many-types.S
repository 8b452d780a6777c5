// Functions whose exception table has one call site. Its action catches type number `type`, and
// leads `next` bytes on to another action.
.macro catcher name, type, next=0
    .text
    .type \name, @function
\name:
    .cfi_startproc
    .cfi_personality 0x9b, personality
    .cfi_lsda 0x1b, table_\name
    push %rax
    .cfi_adjust_cfa_offset 8
    call getpid@PLT
1:  pop %rcx
    .cfi_adjust_cfa_offset -8
    ret
    .cfi_endproc
    .size \name, . - \name

    .section .gcc_except_table, "a"
table_\name:
    .byte 0xff, 0x9b
    .uleb128 4f - 2f
2:  .byte 1
    .uleb128 3f - 5f
5:  .uleb128 0, 1b - \name, 1b - \name, 1
3:  .sleb128 \type, \next
    .balign 4
    .fill \type, 4, 0
4:
.endm

    catcher many_types, 65536
    catcher too_many_types, 65537
    catcher endless_actions, 1, -1

    .data
personality:
    .quad __gcc_personality_v0

    .section .note.GNU-stack, "", @progbits
