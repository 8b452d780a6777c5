// Graphs whose loops are known by construction. They are never run.
#define FUNCTION(name) .globl name; .type name, @function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

    .text
FUNCTION(two_entries)
    test %edi, %edi
    jz two_entries_second
two_entries_first:
    dec %esi
    jz 1f
two_entries_second:
    dec %edx
    jnz two_entries_first
1:  ret
END(two_entries)

FUNCTION(dies)
    push %rax
    call abort@PLT
END(dies)

FUNCTION(dies_by_jump)
    jmp dies
END(dies_by_jump)

// If the call could return, this would be a loop.
FUNCTION(no_loop)
    jmp 2f
1:  call dies_by_jump
2:  test %edi, %edi
    jz 1b
    ret
END(no_loop)

// The padding falls into the loop, but is no way into it.
FUNCTION(padded)
    jmp 2f
    .nops 9
1:  inc %eax
2:  dec %edi
    jnz 1b
    jmp two_entries
END(padded)

FUNCTION(open_jump)
    push %rbx
    .cfi_adjust_cfa_offset 8
    imul %rsi, %rdi
    jmp *%rdi
END(open_jump)

FUNCTION(main)
    xor %eax, %eax
    ret
END(main)
