# An exception thrown under an inlined callee runs cleanups, and is caught with registers restored.
. "$TESTS/rewrite/passes/common.bash"

build throw-under-callee.cpp
train
inlines_unless_disabled plain_caller framed
inlined guarded_caller forwarder
# A landing pad cannot be entered from under a callee's frame.
calls guarded_caller framed_too
