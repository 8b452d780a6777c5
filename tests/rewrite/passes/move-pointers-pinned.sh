# A relative reference in data keeps all pointers to its function where they were.
. "$TESTS/rewrite/passes/common.bash"

build pointers.c relative-reference.S
train
optimize -O3
same_output
points_to target__fdpr_old
