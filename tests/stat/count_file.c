#include "stat/format/file.h"

#include "os/file.h"
#include "os/file_kind.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static Error *parse(const char *text, size_t size, CountFile *file)
{
    return count_file_parse("file", cursor_over(text, size, 0), file);
}

static void version_1_is_read_and_any_cut_refused(void **state)
{
    (void)state;
    MappedFile mapped;
    assert_null(file_map(TESTS_FOLDER "/stat/fixtures/version-1.json", &mapped));
    assert_true(kind_of_bytes(cursor_over(mapped.data, mapped.size, 0)) == FILE_COUNTS);
    CountFile file;
    assert_null(parse((const char *)mapped.data, mapped.size, &file));
    assert_string_equal(file.title, "sleep 0.05");
    assert_int_equal(file.rows.count, 3);
    assert_string_equal(file.rows.items[0].unit, "ns");
    assert_true(isnan(file.rows.items[2].count));
    assert_non_null(file.rows.items[2].unavailable);
    double faults = 0;
    VEC_EACH (interval, &file.intervals)
        faults += interval->rows.items[1].count;
    assert_true(faults > 0 && faults == file.rows.items[1].count);
    count_file_deinit(&file);
    for (size_t size = 0; size + 1 < mapped.size; size++) {
        Error *error = parse((const char *)mapped.data, size, &file);
        assert_non_null(error);
        error_destroy(error);
        count_file_deinit(&file);
    }
    file_unmap(&mapped);
}

static void a_later_version_is_refused(void **state)
{
    (void)state;
    const char *text =
        "{\"format\": \"hone-counts\", \"version\": 2, \"title\": \"\", \"rows\": []}";
    CountFile file;
    Error *error = parse(text, strlen(text), &file);
    assert_true(error && strstr(error->message, "version 2"));
    error_destroy(error);
    count_file_deinit(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_is_read_and_any_cut_refused),
        cmocka_unit_test(a_later_version_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
