# A set-id file is not tuned, since its copy would lose its rights.
. "$TESTS/tune/common.bash"

build work.c
chmod u+s prog
expect_error 'prog: is set-id' tune_prog -- ./prog

expect_status 1 hone tune --no-measure -- ./prog
expect_match 'skipped .*prog: is set-id' stderr
expect_no_file hone.out
