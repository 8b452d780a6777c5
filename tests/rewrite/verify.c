// Rewrites one function of this very program in memory, damages one thing in the result, and
// expects the verifier to name it.
#include "rewrite/verify/verify.h"
#include "rewrite/job.h"
#include "rewrite/passes/passes.h"

#include <setjmp.h>

#include <cmocka.h>

// It has one of each thing that the verifier checks, and never runs.
__asm__("    .pushsection .text\n"
        "    .p2align 4\n"
        "    .type specimen, @function\n"
        "specimen:\n"
        "    .cfi_startproc\n"
        "    .cfi_personality 0x1b, specimen_personality\n"
        "    .cfi_lsda 0x1b, .Lhandlers\n"
        "    sub $0x58, %rsp\n"
        "    .cfi_def_cfa_offset 0x60\n"
        "    mov $0x111, %esi\n"
        "    cmp $1, %rdi\n"
        "    ja .Ldone\n"
        "    lea .Lcases(%rip), %rdx\n"
        "    movslq (%rdx,%rdi,4), %rax\n"
        "    add %rdx, %rax\n"
        "    jmp *%rax\n"
        ".Lfirst:\n"
        "    call *%rcx\n"
        ".Lsecond:\n"
        "    inc %esi\n"
        "    and $1, %edi\n"
        "    lea .Lneighbour(%rip), %rdx\n"
        "    movslq (%rdx,%rdi,4), %rax\n"
        "    add %rdx, %rax\n"
        "    jmp *%rax\n"
        ".Lthird:\n"
        "    inc %esi\n"
        ".Ldone:\n"
        "    mov %esi, %eax\n"
        "    add $0x58, %rsp\n"
        "    .cfi_def_cfa_offset 8\n"
        "    ret\n"
        ".Lpad:\n"
        "    .cfi_def_cfa_offset 0x60\n"
        "    inc %ecx\n"
        "    inc %edx\n"
        "    jmp .Ldone\n"
        "    .cfi_endproc\n"
        "    .size specimen, . - specimen\n"
        "specimen_personality:\n"
        "    ret\n"
        "    .section .rodata\n"
        "    .p2align 2\n"
        ".Lcases:\n"
        "    .long .Lfirst - .Lcases, .Lsecond - .Lcases\n"
        ".Lneighbour:\n"
        "    .long .Lthird - .Lneighbour, .Ldone - .Lneighbour\n"
        "    .section .gcc_except_table, \"a\"\n"
        ".Lhandlers:\n"
        "    .byte 0xff, 0xff, 1, 4\n"
        "    .uleb128 .Lfirst - specimen, .Lsecond - .Lfirst, .Lpad - specimen, 0\n"
        "    .popsection\n");

enum {
    // Each target in the specimen starts with an instruction of this size, so that a target that
    // is wrong by as much is still the start of an instruction.
    ONE_INSTRUCTION = 2,
    FRAME_BYTES = 0x60,
    DEF_CFA_OFFSET = 0x0e,
    FIRST_PAD_IN_LSDA = 6,
};

static RewriteOptions options = {"/proc/self/exe", "never written", .threads = 1};
static Job job;
static Rejections rejections;
static const Image *image;
static const Fragment *hot;

static void copy_in_order(void *context, Copy *copy, size_t index, unsigned worker)
{
    (void)context;
    (void)index;
    (void)worker;
    lower_dispatch(copy);
    keep_block_order(copy);
}

static void assert_no_error(const Error *error)
{
    assert_string_equal(error ? error->message : "", "");
}

static int rewrite_specimen(void **state)
{
    (void)state;
    VEC_PUSH(&options.filter.only, xformat("specimen"));
    assert_no_error(job_open(&job, &options, &rejections));
    job_copy_functions(&job, copy_in_order, NULL);
    assert_int_equal(job.output.images.count, 1);
    assert_no_error(job_build(&job));
    image = job.output.images.items[0];
    hot = &image->fragments[FRAGMENT_HOT];
    return 0;
}

static int release_specimen(void **state)
{
    (void)state;
    job_close(&job);
    string_vec_free(&options.filter.only);
    return 0;
}

// The first instruction of the copy that has this flow and operation.
static Insn find_instruction(Flow flow, Operation operation)
{
    Decoder *decoder = decoder_create();
    uint64_t end = hot->code.address + hot->size;
    uint64_t at = hot->code.address;
    Insn insn;
    do {
        assert_true(at < end);
        assert_true(decode(decoder, output_at(&job.output, at), end - at, at, &insn));
        at = insn_end(&insn);
    } while (insn.form.flow != flow || insn.form.operation != operation);
    decoder_destroy(decoder);
    return insn;
}

static void expect_rejection(uint64_t address, uint8_t added, const char *problem)
{
    uint8_t *byte = output_at(&job.output, address);
    *byte += added;
    Error *error = verify_output(&job.output, 1, &rejections);
    *byte -= added;
    const char *message = error ? error->message : "accepted";
    if (!strstr(message, problem))
        fail_msg("expected '%s', got '%s'", problem, message);
    error_destroy(error);
    assert_no_error(verify_output(&job.output, 1, &rejections));
}

static void changed_instruction_is_rejected(void **state)
{
    (void)state;
    Insn insn = find_instruction(FLOW_NEXT, DOES_CONSTANT);
    expect_rejection(insn.address + insn.form.immediate_at, 1, "a changed instruction");
}

static void wrong_branch_is_rejected(void **state)
{
    (void)state;
    Insn insn = find_instruction(FLOW_BRANCH, DOES_OTHER);
    expect_rejection(insn.address + insn.form.immediate_at, ONE_INSTRUCTION, "out of order");
    expect_rejection(insn.address, 2, "a changed branch");
}

static void wrong_relative_operand_is_rejected(void **state)
{
    (void)state;
    Insn insn = find_instruction(FLOW_NEXT, DOES_ADDRESS);
    assert_true(insn_has(&insn, INSN_PC_RELATIVE));
    expect_rejection(insn.address + insn.form.displacement_at, 4, "a changed instruction");
}

static void wrong_table_is_rejected(void **state)
{
    (void)state;
    // Both tables are equally far from their clones, so a load does not say which it reads.
    const TableImage *two = image->tables.items;
    assert_int_equal(image->tables.count, 2);
    assert_int_equal(two[0].piece.address - two[0].address, two[1].piece.address - two[1].address);
    VEC_EACH (table, &image->tables) {
        expect_rejection(table->piece.address, ONE_INSTRUCTION, "out of order");
        expect_rejection(table->piece.address + 4, ONE_INSTRUCTION, "out of order");
    }
    Insn load = find_instruction(FLOW_NEXT, DOES_MOVE_SIGNED);
    expect_rejection(load.address + load.form.displacement_at, 4, "the wrong table");
}

static void wrong_unwind_row_is_rejected(void **state)
{
    (void)state;
    ElfFile elf;
    EhFrame frames;
    assert_no_error(elf_parse("output", job.output.file.items, job.output.file.count, &elf));
    assert_no_error(eh_frame_read(&elf, &frames));
    const Fde *fde = eh_frame_find(&frames, hot->code.address);
    assert_non_null(fde);
    const uint8_t rule[] = {DEF_CFA_OFFSET, FRAME_BYTES};
    const uint8_t *found =
        memmem(frames.bytes.data + fde->program, fde->program_size, rule, sizeof rule);
    assert_non_null(found);
    uint64_t address = frames.bytes.base + (uint64_t)(found + 1 - frames.bytes.data);
    eh_frame_deinit(&frames);
    elf_deinit(&elf);
    expect_rejection(address, WORD_BYTES, "a wrong unwind row");
}

static void wrong_unwind_index_is_rejected(void **state)
{
    (void)state;
    const Elf64_Shdr *index = &job.output.sections.items[job.output.frame_header_section].header;
    expect_rejection(index->sh_addr + index->sh_size - 4, 4, "a wrong unwind index");
}

static void wrong_landing_pad_is_rejected(void **state)
{
    (void)state;
    assert_true(hot->runs.items->lsda.address);
    uint64_t pad = hot->runs.items->lsda.address + FIRST_PAD_IN_LSDA;
    expect_rejection(pad, ONE_INSTRUCTION, "out of order");
    expect_rejection(pad, (uint8_t)(0 - *output_at(&job.output, pad)), "a lost or added exception");
}

static void wrong_entry_jump_is_rejected(void **state)
{
    (void)state;
    assert_int_equal(job.output.patches.count, 1);
    expect_rejection(job.output.patches.items[0].address + 1, 4, "an entry jump that misses");
}

static void changed_old_code_is_rejected(void **state)
{
    (void)state;
    expect_rejection(image->function->address + image->function->size - 1, 1, "changed old code");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_instruction_is_rejected),
        cmocka_unit_test(wrong_branch_is_rejected),
        cmocka_unit_test(wrong_relative_operand_is_rejected),
        cmocka_unit_test(wrong_table_is_rejected),
        cmocka_unit_test(wrong_unwind_row_is_rejected),
        cmocka_unit_test(wrong_unwind_index_is_rejected),
        cmocka_unit_test(wrong_landing_pad_is_rejected),
        cmocka_unit_test(wrong_entry_jump_is_rejected),
        cmocka_unit_test(changed_old_code_is_rejected),
    };
    return cmocka_run_group_tests(tests, rewrite_specimen, release_specimen);
}
