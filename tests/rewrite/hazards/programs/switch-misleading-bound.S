#include "asm.inc"

#include "cases.inc"

// Every case is also reached by a plain branch, so a short clone leaves no unreached bytes to warn.
.macro cases_and_end name
.L\name\()_default:
    cmp $100, %rdi
    je .L\name\()_2
    cmp $101, %rdi
    je .L\name\()_3
    cmp $102, %rdi
    je .L\name\()_1
    case .L\name\()_0, 10
    case .L\name\()_1, 11
    case .L\name\()_2, 12
    case .L\name\()_3, 13
end \name
    .p2align 4
.endm

.macro entries name, base
    .long .L\name\()_0 - \base, .L\name\()_1 - \base
    .long .L\name\()_2 - \base, .L\name\()_3 - \base
.endm

    .p2align 4
begin other_register
    cmp $1, %rsi
    ja .Lother_register_default
    dispatch .Lother, %rdi
    cases_and_end other_register

begin changed_after
    cmp $1, %rdi
    ja .Lchanged_after_default
    add %rsi, %rdi
    dispatch .Lchanged, %rdi
    cases_and_end changed_after

begin one_path_only
    test %rsi, %rsi
    jnz 1f
    cmp $1, %rdi
    ja .Lone_path_only_default
1:  dispatch .Lone_path, %rdi
    cases_and_end one_path_only

begin negative_index
    cmp $1, %rdi
    jg .Lnegative_index_default
    dispatch .Lmiddle, %rdi
    cases_and_end negative_index

    .section .rodata
    .p2align 2
.Lother:
    entries other_register, .Lother
.Lchanged:
    entries changed_after, .Lchanged
.Lone_path:
    entries one_path_only, .Lone_path
    .long .Lnegative_index_0 - .Lmiddle, .Lnegative_index_1 - .Lmiddle
.Lmiddle:
    .long .Lnegative_index_2 - .Lmiddle, .Lnegative_index_3 - .Lmiddle
