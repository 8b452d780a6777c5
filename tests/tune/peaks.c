// The peak memory that a comparison gives.
#include "tune/trial/compare.h"

#include <setjmp.h>

#include <cmocka.h>

#define TAKE_100_MB "dd if=/dev/zero of=/dev/null bs=100000000 count=1"

static void stay_silent(void *context, ProgressKind kind, const char *text)
{
    (void)context;
    (void)kind;
    (void)text;
}

static void an_unknown_peak_is_not_averaged(void **state)
{
    (void)state;
    // This process must be larger than a shell.
    static volatile char ballast[8 << 20];
    for (size_t i = 0; i < sizeof ballast; i++)
        ballast[i] = 1;
    char folder[] = "/tmp/hone-peaks.XXXXXX";
    assert_non_null(mkdtemp(folder));
    char script[] = "rmdir \"$0\" || exit 0; " TAKE_100_MB;
    char *const once[] = {"sh", "-c", script, folder, NULL};
    char *const always[] = {"sh", "-c", TAKE_100_MB, NULL};
    const Contender pair[2] = {{{.argv = once}, "once"}, {{.argv = always}, "always"}};
    const Progress silence = {.tell = stay_silent};
    Comparison result;
    assert_null(compare_commands(pair, &(ComparePlan){.rounds = 2}, NULL, &silence, &result));
    assert_int_equal(result.peak_a, 0);
    assert_in_range(result.peak_b, 100000000, 110000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_unknown_peak_is_not_averaged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
