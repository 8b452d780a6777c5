# A training command that fails gets one line, status 1, and no folder.
. "$TESTS/tune/common.bash"

expect_error 'status 3 \(no input\)' hone tune -- sh -c 'echo no input >&2; exit 3'
expect_error 'command not found' hone tune -- no-such-command
expect_error 'second run' hone tune -q -- mkdir once

build work.c
expect_error 'no counts.*not seen to start it' tune_prog -q -- true
expect_error 'fails with every instrumented file' tune_prog -q -- ./prog fail-unless-size "$(size_of prog)"
expect_no_file hone.out
