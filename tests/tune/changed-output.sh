# Only the file that changes the output is dropped.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_work_with_library

expect_status 0 tune_prog --binary libspin.so --json -- ./prog print-size
expect_equal "$(verdict_of prog) $(verdict_of libspin.so)" 'misbehaves kept'
expect_match 'dropped .*prog: .*standard output' stderr
runs_copy prog hone run hone.out -- ./prog print-size
