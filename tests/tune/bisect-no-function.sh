# A fault that no function causes is not blamed on one.
. "$TESTS/tune/common.bash"

build work.c
expect_error 'even with no function copied' hone bisect -q prog --stress 1 -- ./prog print-size
