# valgrind gives lines in the copies, and a suppression for a function covers its cold part.
. "$TESTS/rewrite/debug/common.bash"

cat >spill.c <<'END'
#include <stdlib.h>
__attribute__((noipa)) static int spill(volatile int *row, int at)
{
    if (at < 0)
        row[-at] = 1;
    return row[at & 3];
}
int main(int count, char **arguments)
{
    int *row = calloc(4, sizeof *row), sum = 0;
    for (int at = count > 1 ? -4 : 0; at < 1000; at++)
        sum += spill(row, at);
    return sum < 0;
}
END
build spill.c -gdwarf-4
train
optimize --disable inline
has_symbol spill__fdpr_1

valgrind -q ./prog.fdpr beyond 2>report
expect_match ' at .*: spill \(spill\.c:5\)' report
expect_match ' by .*: main \(spill\.c:12\)' report

strip --strip-debug prog.fdpr
printf '%s\n' '{' known Memcheck:Addr4 fun:spill fun:main '}' >known
expect_status 0 valgrind -q --error-exitcode=9 --suppressions=known ./prog.fdpr beyond
# Its sections are named otherwise, but it is still known for an output.
expect_error 'after hone wrote it' hone instrument prog.fdpr
