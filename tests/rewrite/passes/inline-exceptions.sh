# An exception thrown under an inlined callee runs cleanups, and is caught with registers restored.
. "$TESTS/rewrite/passes/common.bash"

build throw-under-callee.cpp
train
inlines_unless_disabled plain_caller framed
inlined guarded_caller forwarder framed_too
# The callee has a table of its own, with other types than its caller's.
inlined sorting_caller sorter
