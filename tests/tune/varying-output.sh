# Output that varies by itself is reported, and is not held against the copy.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c

expect_status 0 tune_prog --json -- sh -c './prog >&2; echo $$'
expect_match "own output varies.*: standard output$" stderr
expect_equal "$(verdict_of prog)" kept
