# The caller of a pointer reads the flags that the function, or that function's callee, has set.
. "$TESTS/lib.sh"

build flags-through-pointers.c flags-through-pointers.S -DRETURNERS
rewritten main top_bit tests_sign wraps_tests_sign tests_sign_too
survives_rewriting
