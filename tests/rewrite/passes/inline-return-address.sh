# An inlined callee that reads its return address gets one of its own for each call.
. "$TESTS/rewrite/passes/common.bash"

build return-address.c
train
inlines_unless_disabled main remembers
