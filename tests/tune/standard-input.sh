# Every run gets the same standard input, and an idle pipe is not waited for.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
echo file >input

echo pipe | tune_prog -q -- sh -c 'cat >>log; ./prog'
tune_prog -q -- sh -c 'cat >>log; ./prog' <input
expect_equal "$(uniq -c log | xargs)" '4 pipe 4 file'

mkfifo idle
tune_prog -q -- ./prog <>idle
