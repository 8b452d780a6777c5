# An inlined callee can still end the program, on a path that training never took.
. "$TESTS/rewrite/passes/common.bash"

build fatal-callee.c
train
inlines_unless_disabled main checked
# The call is in the callee's own copy, and in the one that main holds. A static C library may
# hold main in turn.
expect_true "$(disassemble_copy checked | grep -Ec 'call .*<exit[@>$]') >= 2"
expect_status 42 ./prog.fdpr fail
