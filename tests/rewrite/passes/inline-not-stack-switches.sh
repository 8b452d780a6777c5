# A coroutine switch returns to another caller than its own, so it is still called.
. "$TESTS/rewrite/passes/common.bash"

build stack-switch.c stack-switch.S
train
optimize
same_output
inlined main twice
calls transfer switch_stacks
