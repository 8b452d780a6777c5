// The mark for calls to a profiler's hook, read from this program's own file.
#include "program/input.h"
#include "property.h"

static volatile int calls;

__attribute__((noinline)) void hook(void) __asm__("__return__");
__attribute__((noinline)) void hook(void)
{
    calls++;
}

__attribute__((noinline)) static void calls_the_hook(void)
{
    hook();
    calls++;
}

static void marks_only_its_callers(void **state)
{
    (void)state;
    calls_the_hook();
    Input input = {0};
    assert_null(input_open("/proc/self/exe", 1, &input));
    size_t marked = 0;
    VEC_EACH (function, &input.program.functions) {
        if (input.program.parts.items[function->part].marks & PART_CALLS_PROFILER) {
            assert_string_equal(function->symbol, "calls_the_hook");
            marked++;
        }
    }
    assert_int_equal(marked, 1);
    input_close(&input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(marks_only_its_callers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
