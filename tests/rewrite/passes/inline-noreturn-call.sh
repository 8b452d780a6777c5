# An inlined callee can still end the program, on a path that training never took.
. "$TESTS/rewrite/passes/common.bash"

build fatal-callee.c
train
inlines_unless_disabled main checked
expect_match 'call .*<exit[@>$]' code
expect_status 42 ./prog.fdpr fail
