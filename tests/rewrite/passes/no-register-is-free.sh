# No pass takes a register that the ABI calls scratch: a callee may read it, or leave it alone.
. "$TESTS/rewrite/passes/common.bash"

build kept-scratch.c kept-scratch.S
train
optimize --disable inline
same_output
calls sum_with add_r11
optimize
same_output
hot_code sum_with
expect_match 0x111 code
