# The summary counts an inlined callee's branches in its caller, and not again in its own copy.
. "$TESTS/rewrite/passes/common.bash"

build looping-callee.c
train
hone optimize prog --json >summary
same_output
inlined main churn
expect_json '.taken_branches_after / .taken_branches_before | . > 0.4 and . < 1.1' summary
