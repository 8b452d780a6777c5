# An inlined callee's tail call becomes a call, with the stack aligned.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
inlines_unless_disabled calls_forwarder forwarder
calls calls_forwarder if_aligned
