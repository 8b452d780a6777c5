# A callee that --skip names is not inlined.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
optimize --skip leaf
same_output
calls calls_leaf leaf
inlined calls_framed framed
