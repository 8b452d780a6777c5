# The API's lists fit each other on real code, and answers depend on neither order nor threads.
. "$TESTS/api/common.bash"

build_client consistent
loops=$(./consistent "$(gcc -print-file-name=libc.so.6)")
expect_true "$loops > 1000"
build_library loops.so loops.c -g
loops=$(./consistent loops.so)
expect_true "$loops > 40"
