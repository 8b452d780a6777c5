// Loops whose speed follows from published figures. They are analysed, never run.
.macro function name
    .p2align 6
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end name
    ret
    .cfi_endproc
    .size \name, . - \name
.endm

// counted NAME, BODY, SETUP
.macro counted name, body, setup
    function \name
    \setup
    .p2align 6
1:  \body
    dec %rcx
    jnz 1b
    end \name
.endm

    .text
counted multiply_chain, "imul %rax, %rax; imul %rax, %rax"
counted two_iteration_chain, "mov %rax, %rdx; mov %rbx, %rax; imul $3, %rdx, %rbx"
counted broken_chain, "xor %eax, %eax; imul %rax, %rax; imul %rax, %rax"
counted partial_write, "mov (%rdi), %al; imul %eax, %eax"
counted real_sum, "addsd (%rdi), %xmm0; add $8, %rdi"
counted multiplier, "imul $3, %rdi, %r8; imul $3, %rdi, %r9; imul $3, %rdi, %r10; imul $3, %rdi, %r11"
counted divider, "vdivpd %ymm1, %ymm2, %ymm0"
counted wide, "nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop"
counted jumpy, "jmp 2f; nop; 2: jmp 3f; nop; 3:"
counted chase, "mov (%rdi), %rdi"

counted recurrence, "movsd (%rdi), %xmm0; mulsd %xmm1, %xmm0; movsd %xmm0, 8(%rdi); add $8, %rdi"
counted lagged, "movsd (%rdi), %xmm0; mulsd %xmm1, %xmm0; movsd %xmm0, 24(%rdi); add $8, %rdi"
counted in_place, "movsd (%rdi), %xmm0; mulsd %xmm1, %xmm0; movsd %xmm0, (%rdi); add $8, %rdi"
counted unrelated, "movsd (%rdi,%rcx,8), %xmm0; movsd %xmm0, (%rsi,%rcx,8)"
counted related, "movsd (%rdi,%rcx,8), %xmm0; movsd %xmm0, (%rsi,%rcx,8)", "lea -8(%rdi), %rsi"
counted stalled, "movb %al, (%rdi); mov (%rdi), %rbx"
counted counter, "addq $1, (%rdi)"
counted byte_counter, "addb $1, (%rdi)"
counted summing_load, "mov %rax, (%rdi); add (%rdi), %rax"
counted far_stores, "mov %rax, (%rdi); mov %rax, 64(%rdi); mov %rax, 128(%rdi); mov %rax, 192(%rdi)"
counted sum_and_mask, "addps %xmm1, %xmm0; andps %xmm1, %xmm0"
counted scalar_fma, ".irp n, 0, 1, 2, 3; vmovaps %xmm9, %xmm\n; vfmadd231sd %xmm8, %xmm8, %xmm\n; .endr"
counted full_width, ".irp n, 0, 1, 2, 3; vmulps %zmm8, %zmm8, %zmm\n; .endr"
counted memory_test, "cmpl $7, (%rdi); jz 2f; nop; 2:"

counted long_chain, "xorps %xmm0, %xmm0; .rept 40; mulsd %xmm0, %xmm0; .endr"
counted marked, "endbr64; push %rax; pop %rbx; lea 1(%rsi,%rdx,2), %rsi"

counted avx512, "vaddps %zmm1, %zmm2, %zmm0"
counted atomic, "lock addq $1, (%rdi)"
counted x87, "fsin"
counted system, "cpuid"
counted calling, "call chase"

function branching
1:  test %rdi, %rdi
    jz short_arm
    js calling_arm
long_arm:
    imul %rax, %rax
    imul %rax, %rax
    jmp latch
calling_arm:
    .rept 9
    add $1, %rax
    .endr
    call chase
short_arm:
    add $1, %rax
latch:
    dec %rcx
    jnz 1b
end branching

function nest
1:  mov $8, %edx
first_inner:
    imul %rax, %rax
    dec %edx
    jnz first_inner
second_inner:
    dec %rsi
    jnz second_inner
    dec %rcx
    jnz 1b
end nest

function two_entries
    test %rdi, %rdi
    jz 2f
1:  imul %rax, %rax
2:  imul %rax, %rax
    dec %rcx
    jnz 1b
end two_entries

// The branch ends on a multiple of 32 bytes.
function on_boundary
1:  .nops 9
    .nops 9
    .nops 9
    dec %rcx
    jnz 1b
end on_boundary

function huge
1:  .rept 6000
    nop
    .endr
    jmp 1b
end huge

function main
    xor %eax, %eax
end main
