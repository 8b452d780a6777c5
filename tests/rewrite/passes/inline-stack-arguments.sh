# An inlined callee finds its arguments on the stack.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
inlines_unless_disabled calls_with_stack_arguments subtract_on_stack
expect_match 'sub +0x8\(%rsp\)' code
