# A branch over a tail call becomes a branch to the callee.
. "$TESTS/rewrite/passes/common.bash"

build jumps.c jumps.S
train

optimize -O1
same_output
hot_code maybe_forwards
expect_match '\bje +[0-9a-f]+ <forwarded>' code
expect_no_match '\bjmp\b' code

optimize -O1 --disable fold-jumps
same_output
hot_code maybe_forwards
expect_match '\bjmp +[0-9a-f]+ <forwarded>' code
