# Files that the command writes are checked too, and left as the original writes them.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
mkdir objects
echo './prog print-size >objects/result' >job

expect_status 1 tune_prog -- sh job
expect_match 'dropped .*objects/result' stderr
expect_equal "$(tail -n 1 objects/result)" "$(size_of prog)"
