# A callee that never looks at the stack is inlined with no room for a return address.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
inlines_unless_disabled calls_leaf leaf
expect_match 0x111 code
expect_no_match '%rsp' code
