# An inlined callee keeps its saved registers and its red zone.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
inlines_unless_disabled calls_framed framed
expect_match 0x222 code
