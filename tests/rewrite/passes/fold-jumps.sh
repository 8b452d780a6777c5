# No jump leads to a jump, even when blocks keep their order.
. "$TESTS/rewrite/passes/common.bash"

build jumps.c jumps.S
train

optimize -O1 --disable order-blocks
same_output
hot_code chained
expect_no_match '\bjmp\b' code

optimize -O1 --disable order-blocks,fold-jumps
same_output
hot_code chained
expect_match '\bjmp\b' code
