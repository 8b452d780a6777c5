// Rewrites one function of this very program in memory, damages one thing in the result or inserts
// wrong code, and expects the validator to name it.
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
        "    mov %rsi, 16(%rsp)\n"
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
        "    cmp $9, %esi\n"
        "    call specimen_callee\n"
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
        "specimen_callee:\n"
        "    .cfi_startproc\n"
        "    adc $0, %esi\n"
        "    ret\n"
        "    .cfi_endproc\n"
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
    MAX_INSERTED = 5,
    RAX = 0,
    RBX = 3,
    RSI = 6,
    R11 = 11,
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
    VEC_FREE(&rejections);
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
    expect_rejection(insn.address + insn.form.immediate_at, 1, "reads a changed register");
    insn = find_instruction(FLOW_NEXT, DOES_STORE);
    expect_rejection(insn.address + insn.form.displacement_at, WORD_BYTES, "a changed instruction");
    expect_rejection(insn.address + 1, (uint8_t)(0x06 - 0x89), "bytes that are no instruction");
}

static void wrong_branch_is_rejected(void **state)
{
    (void)state;
    Insn insn = find_instruction(FLOW_BRANCH, DOES_OTHER);
    expect_rejection(insn.address + insn.form.immediate_at, 1, "out of order");
    expect_rejection(insn.address, 2, "a changed branch");
}

static void wrong_call_is_rejected(void **state)
{
    (void)state;
    Insn insn = find_instruction(FLOW_CALL, DOES_OTHER);
    expect_rejection(insn.address + 1, 3, "a call to the wrong place");
    expect_rejection(insn.address, 1, "a jump to the wrong place");
    insn = find_instruction(FLOW_CALL_INDIRECT, DOES_OTHER);
    expect_rejection(insn.address + 1, 1, "a call to the wrong place");
}

static void wrong_table_is_rejected(void **state)
{
    (void)state;
    assert_int_equal(image->tables.count, 2);
    VEC_EACH (table, &image->tables) {
        expect_rejection(table->piece.address + 3, 1, "a jump to the wrong place");
        expect_rejection(table->piece.address + 7, 1, "a jump to the wrong place");
    }
    expect_rejection(image->tables.items[0].piece.address, ONE_INSTRUCTION, "out of order");
    Insn load = find_instruction(FLOW_NEXT, DOES_MOVE_SIGNED);
    expect_rejection(load.address + load.form.displacement_at + 3, 1, "a changed instruction");
    expect_rejection(load.address + load.form.displacement_at - 1, (uint8_t)-0x40,
                     "the wrong table");
    Insn jump = find_instruction(FLOW_JUMP_INDIRECT, DOES_OTHER);
    expect_rejection(jump.address + 1, 1, "a jump through no table");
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
    expect_rejection(address - 1, 0x3f - DEF_CFA_OFFSET, "code with no unwind row");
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
    expect_rejection(pad, ONE_INSTRUCTION, "a changed register");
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

// Code to insert before the first instruction of the specimen that has this flow and operation.
typedef struct {
    const char *problem;  // NULL if it is harmless
    Flow flow;
    Operation operation;
    Code code[MAX_INSERTED];
} Insertion;

static void copy_with_insertion(void *context, Copy *copy, size_t index, unsigned worker)
{
    const Insertion *insertion = context;
    const Step *step = copy->cfg->steps.items;
    while (step->insn.form.flow != insertion->flow ||
           step->insn.form.operation != insertion->operation)
        step++;
    if (step->insn.form.flow != FLOW_BRANCH)
        copy_split_node(copy, step->block,
                        node_find_op(copy_node(copy, step->block), step->insn.address));
    Probe probe = {copy, step->block, place_of_step(step)};
    for (const Code *code = insertion->code; code < insertion->code + MAX_INSERTED && code->size;
         code++)
        probe_add_ref(&probe, *code, REF_OLD, copy->cfg->function->address);
    copy_in_order(NULL, copy, index, worker);
}

typedef struct {
    const Insertion *insertion;
    const char *problem;
    unsigned attempts;
    size_t copies;
} Trial;

static Error *attempt_insertion(void *context, Rejections *found)
{
    Trial *trial = context;
    Job own;
    assert_no_error(job_open(&own, &options, found));
    job_copy_functions(&own, copy_with_insertion, (void *)trial->insertion);
    Error *error = job_build(&own);
    for (size_t i = 0; i < own.program->functions.count; i++)
        trial->problem = own.outcomes[i].problem ? own.outcomes[i].problem : trial->problem;
    trial->attempts++;
    trial->copies = own.output.images.count;
    job_close(&own);
    return error;
}

// Its rows say nothing of what it pushes.
static Code undeclared(Code code)
{
    code.pushes = 0;
    return code;
}

static void expect_verdict(const Insertion *insertion)
{
    Trial trial = {.insertion = insertion};
    Rejections found = {0};
    error_destroy(attempt_insertion(&trial, &found));
    const char *verdict = found.count     ? found.items[0].problem
                          : trial.problem ? trial.problem
                                          : "accepted";
    const char *wanted = insertion->problem ? insertion->problem : "accepted";
    if (!strstr(verdict, wanted))
        fail_msg("expected '%s', got '%s'", wanted, verdict);
    VEC_FREE(&found);
}

static void inserted_code_is_judged_by_its_effect(void **state)
{
    (void)state;
    const Code down = code_grow_stack(RED_ZONE_BYTES);
    const Code up = code_grow_stack(-RED_ZONE_BYTES);
    const Code flags = code_compare_number(RAX, 0);
    const Code push = code_push(RAX);
    const Insertion insertions[] = {
        {NULL, FLOW_NEXT, DOES_CONSTANT, {code_move(RSI, RAX), flags}},
        {NULL, FLOW_BRANCH, DOES_OTHER, {down, code_push_flags(), flags, code_pop_flags(), up}},
        {NULL,
         FLOW_NEXT,
         DOES_STORE,
         {code_add_quietly(RSI, REG_NONE, 1), code_add_quietly(RSI, REG_NONE, -1)}},
        {NULL,
         FLOW_CALL_INDIRECT,
         DOES_OTHER,
         {code_push(R11), code_move(R11, RAX), code_pop(R11)}},
        {"a changed register where control leaves",
         FLOW_CALL_INDIRECT,
         DOES_OTHER,
         {code_move(R11, RSI)}},
        {"a changed register where control leaves", FLOW_RETURN, DOES_OTHER, {code_move(R11, RSI)}},
        {"changed flags where control leaves", FLOW_CALL, DOES_OTHER, {flags}},
        {"a branch on changed flags", FLOW_BRANCH, DOES_OTHER, {flags}},
        {"reads a changed register", FLOW_NEXT, DOES_STORE, {code_move(RSI, RAX)}},
        {"an unwinder takes as it is",
         FLOW_NEXT,
         DOES_STORE,
         {down, code_push(RBX), code_move(RBX, RAX), code_pop(RBX), up}},
        {"a changed red zone", FLOW_NEXT, DOES_STORE, {push, code_pop(RAX)}},
        {"a store to the program's memory", FLOW_NEXT, DOES_STORE, {code_store_stack(RAX, 0)}},
        {"a store to the program's memory",
         FLOW_NEXT,
         DOES_CONSTANT,
         {code_increment_atomically()}},
        {"a load that the original does not make",
         FLOW_NEXT,
         DOES_CONSTANT,
         {code_load_stack(RSI, 0)}},
        {"a pop of what was not pushed", FLOW_NEXT, DOES_CONSTANT, {down, code_pop(RSI), push, up}},
        {"a pop of what was not pushed",
         FLOW_NEXT,
         DOES_CONSTANT,
         {down, push, code_pop_flags(), up}},
        {"a lost stack pointer", FLOW_NEXT, DOES_CONSTANT, {up, down}},
        {"a wrong unwind row", FLOW_NEXT, DOES_CONSTANT, {undeclared(down), undeclared(up)}},
        {"unbalanced where paths rejoin", FLOW_CALL_INDIRECT, DOES_OTHER, {push}},
        {"reads a changed register", FLOW_RETURN, DOES_OTHER, {down}},
        {"a call that the original does not make", FLOW_NEXT, DOES_CONSTANT, {code_call()}},
        {"a stray instruction", FLOW_NEXT, DOES_CONSTANT, {code_trap()}},
    };
    for (size_t i = 0; i < COUNT_OF(insertions); i++)
        expect_verdict(&insertions[i]);
}

static void rejected_function_is_tried_again_and_then_left_alone(void **state)
{
    (void)state;
    Trial trial = {.insertion = &(Insertion){"", FLOW_RETURN, DOES_OTHER, {code_move(R11, RSI)}}};
    assert_no_error(attempt_until_valid(attempt_insertion, &trial));
    assert_int_equal(trial.attempts, 3);
    assert_int_equal(trial.copies, 0);
    assert_string_equal(trial.problem, "a changed register where control leaves");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_instruction_is_rejected),
        cmocka_unit_test(wrong_branch_is_rejected),
        cmocka_unit_test(wrong_call_is_rejected),
        cmocka_unit_test(wrong_table_is_rejected),
        cmocka_unit_test(wrong_unwind_row_is_rejected),
        cmocka_unit_test(wrong_unwind_index_is_rejected),
        cmocka_unit_test(wrong_landing_pad_is_rejected),
        cmocka_unit_test(wrong_entry_jump_is_rejected),
        cmocka_unit_test(changed_old_code_is_rejected),
        cmocka_unit_test(inserted_code_is_judged_by_its_effect),
        cmocka_unit_test(rejected_function_is_tried_again_and_then_left_alone),
    };
    return cmocka_run_group_tests(tests, rewrite_specimen, release_specimen);
}
