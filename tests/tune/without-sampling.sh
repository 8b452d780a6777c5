# Where sampling is forbidden, busy programs and their libraries are still found.
. "$TESTS/tune/common.bash"

compile -o forbid forbid.c
build_work_with_library

expect_status 0 ./forbid perf "$HONE" tune --no-measure --json -- sh -c './prog; true'
expect_match 'cannot sample' stderr
expect_equal "$(verdict_of prog)" kept
need_mount_namespace
expect_equal "$(verdict_of libspin.so)" kept
