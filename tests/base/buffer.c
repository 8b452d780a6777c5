// A file within the limit is read whole, and one beyond it is refused unread.
#include "base/buffer.h"
#include "property.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LIMIT = 1 << 20
};

static void check_read(size_t size, bool fits)
{
    int fd = memfd_create("input", 0);
    assert_int_equal(ftruncate(fd, (off_t)size), 0);
    Buffer bytes = {0};
    Error *error = buffer_read(&bytes, fd, "input", LIMIT);
    assert_int_equal(!error, fits);
    assert_int_equal(bytes.count, fits ? size : 0);
    error_destroy(error);
    VEC_FREE(&bytes);
    close(fd);
}

static void the_limit_is_exact(void **state)
{
    (void)state;
    check_read(LIMIT, true);
    check_read(LIMIT + 1, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_limit_is_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
