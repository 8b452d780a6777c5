// <hone/pipeline.h>, on loops in this very program.
#include "hone/pipeline.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

__asm__(".pushsection .text; .p2align 6; .type specimen, @function\n"
        "specimen: .cfi_startproc\n"
        "1: mov $8, %edx\n"
        "2: imul (%rdi), %rax; dec %edx; jnz 2b\n"
        "dec %rcx; jnz 1b\n"
        "3: cpuid; jmp 3b\n"
        ".cfi_endproc; .size specimen, . - specimen; .popsection");

enum {
    OUTER,
    INNER,
    UNKNOWN,
};

typedef struct {
    HoneModule *module;
    HoneCfg *cfg;
} Specimen;

static Specimen open_specimen(void)
{
    Specimen specimen;
    assert_null(hone_module_open("/proc/self/exe", NULL, &specimen.module));
    assert_null(
        hone_cfg_create(hone_function_named(specimen.module, "specimen", 0), &specimen.cfg));
    return specimen;
}

static void close_specimen(Specimen specimen)
{
    hone_cfg_free(specimen.cfg);
    hone_module_close(specimen.module);
}

static void analysis_outlives_its_module(void **state)
{
    (void)state;
    Specimen specimen = open_specimen();
    HonePipeline *pipeline = NULL;
    assert_null(hone_pipeline_of_loop(hone_cfg_loop(specimen.cfg, INNER), "skylake", &pipeline));
    close_specimen(specimen);

    assert_float_equal(hone_pipeline_cycles(pipeline), 3, 0.01);
    assert_int_equal(hone_pipeline_limit(pipeline), HONE_LIMIT_DEPENDENCY_CHAIN);
    assert_float_equal(hone_pipeline_bound(pipeline, HONE_LIMIT_ISSUE_WIDTH), 0.5, 0.01);
    const HoneInstructionCost *multiply = hone_pipeline_instruction(pipeline, 0);
    assert_true(multiply->is_critical);
    assert_int_equal(multiply->chain_latency, 3);
    assert_int_equal(multiply->load_latency, 5);
    assert_string_equal(hone_pipeline_port(pipeline, 1)->name, "p1");
    assert_float_equal(multiply->port_cycles[1], 1, 0.01);
    assert_null(hone_pipeline_instruction(pipeline, 3));
    assert_int_equal(hone_pipeline_passage(pipeline, 2, 0)->started,
                     hone_pipeline_passage(pipeline, 1, 0)->finished);
    assert_null(hone_pipeline_passage(pipeline, SIZE_MAX, 0));
    hone_pipeline_free(pipeline);
}

static void expect_refusal(HoneError *error, const char *words)
{
    assert_int_equal(hone_error_code(error), HONE_BAD_ARGUMENT);
    assert_non_null(strstr(hone_error_message(error), words));
    hone_error_free(error);
}

static void what_is_unknown_is_said(void **state)
{
    (void)state;
    Specimen specimen = open_specimen();
    HonePipeline *pipeline = NULL;
    const HoneLoop *loop = hone_cfg_loop(specimen.cfg, UNKNOWN);
    const HoneBlock *block = hone_loop_entry(loop, 0);
    expect_refusal(hone_pipeline_of_loop(loop, "pentium", &pipeline), "no pipeline model");
    expect_refusal(hone_pipeline_of_loop(hone_cfg_loop(specimen.cfg, OUTER), "zen3", &pipeline),
                   "sub-loops");
    expect_refusal(hone_pipeline_of_blocks(&block, 0, "zen3", &pipeline), "missing");
    assert_null(pipeline);

    assert_null(hone_pipeline_of_blocks(&block, 1, hone_pipeline_cpu(0), &pipeline));
    assert_true(isnan(hone_pipeline_cycles(pipeline)));
    assert_int_equal(hone_pipeline_limit(pipeline), HONE_LIMIT_UNKNOWN);
    assert_non_null(hone_pipeline_instruction(pipeline, 0)->unknown);
    assert_null(hone_pipeline_instruction(pipeline, 1)->unknown);
    assert_null(hone_pipeline_passage(pipeline, 0, 0));
    hone_pipeline_free(pipeline);
    close_specimen(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(analysis_outlives_its_module),
        cmocka_unit_test(what_is_unknown_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
