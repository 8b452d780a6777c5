# A library asks for huge pages too, and its own initializer still runs.
. "$TESTS/rewrite/passes/common.bash"

echo 'int puts(const char *); void greet(void) { puts("initialized"); }' >greet.c
build_library libmuch.so much-code.S greet.c -Wl,-init,greet
build_with_libraries much-code.c libmuch.so
train_library libmuch.so
expect_match initialized expected

optimize_library libmuch.so
expect_equal "$(new_code_alignment libmuch.so)" $((2 << 20))
same_output ./prog
strip libmuch.so
same_output ./prog
run_refusing_madvise ./prog
expect_equal "$(<stderr)" "0 $((2 << 20))"
