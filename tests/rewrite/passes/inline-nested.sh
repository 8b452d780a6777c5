# A callee's own callee is inlined with it.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
inlines_unless_disabled calls_middle middle
expect_match 0x222 code
expect_no_match '\bcall\b' code
