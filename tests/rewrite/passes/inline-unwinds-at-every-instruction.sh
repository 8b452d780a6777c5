# The program single-steps through inlined code, and unwinds from the signal at each instruction.
. "$TESTS/rewrite/passes/common.bash"

need_glibc "unwinder here"
build stepped-callees.c callees.S "$TESTS/rewrite/hazards/programs/unwind-at-every-instruction.S"
train
inlines_unless_disabled workload calls_middle
inlined workload calls_loader calls_leaf calls_framed calls_forwarder calls_with_stack_arguments
expect_no_match '<(leaf|loader|framed|middle|inner|forwarder|subtract_on_stack)>' code
same_output ./prog.fdpr step
