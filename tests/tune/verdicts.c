// What `tune` makes of a measurement.
#include "tune/job.h"

#include <setjmp.h>

#include <cmocka.h>

static Verdict verdict_for(size_t rounds, double low, double ratio, double high)
{
    return judge_speed(&(Comparison){.rounds = rounds, .low = low, .ratio = ratio, .high = high});
}

static void a_clear_result_decides(void **state)
{
    (void)state;
    assert_int_equal(verdict_for(10, 0.98, 0.99, 0.995), VERDICT_KEPT);
    assert_int_equal(verdict_for(10, 1.005, 1.01, 1.02), VERDICT_SLOWER);
}

static void noise_keeps_only_a_large_gain(void **state)
{
    (void)state;
    assert_int_equal(verdict_for(10, 0.63, 0.94, 1.49), VERDICT_UNPROVEN);
    assert_int_equal(verdict_for(10, 0.9, 1.02, 1.1), VERDICT_UNPROVEN);
    assert_int_equal(verdict_for(10, 0.7, 0.82, 1.01), VERDICT_KEPT);
    assert_int_equal(verdict_for(10, 0.9, 1.1, 1.3), VERDICT_SLOWER);
}

static void few_rounds_drop_only_a_large_loss(void **state)
{
    (void)state;
    assert_int_equal(verdict_for(1, 1.02, 1.02, 1.02), VERDICT_KEPT);
    assert_int_equal(verdict_for(1, 1.2, 1.2, 1.2), VERDICT_SLOWER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_result_decides),
        cmocka_unit_test(noise_keeps_only_a_large_gain),
        cmocka_unit_test(few_rounds_drop_only_a_large_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
