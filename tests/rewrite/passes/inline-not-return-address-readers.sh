# A callee that reads its return address is still called.
. "$TESTS/rewrite/passes/common.bash"

build return-address.c
train
optimize
same_output
inlined main plain
calls main remembers
