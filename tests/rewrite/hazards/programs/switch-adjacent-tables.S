#include "asm.inc"

#include "cases.inc"

    .p2align 4
begin two_tables
    test %rsi, %rsi
    jnz 1f
    dispatch .Lfirst, %rdi
1:  dispatch .Lsecond, %rdi
    case .La0, 10
    case .La1, 11
    case .La2, 12
    case .Lb0, 20
    case .Lb1, 21
    case .Lb2, 22
end two_tables

    .p2align 4
begin next_table
    dispatch .Lthird, %rdi
    case .Lc0, 30
    case .Lc1, 31
    case .Lc2, 32
end next_table

// Taken for more entries of the table before it, each table still points into the same code.
    .section .rodata
    .p2align 2
.Lfirst:
    .long .La0 - .Lfirst, .La1 - .Lfirst, .La2 - .Lfirst
.Lsecond:
    .long .Lb0 - .Lsecond, .Lb1 - .Lsecond, .Lb2 - .Lsecond
.Lthird:
    .long .Lc0 - .Lthird, .Lc1 - .Lthird, .Lc2 - .Lthird
    .globl after_tables
after_tables:
    .long 12345
