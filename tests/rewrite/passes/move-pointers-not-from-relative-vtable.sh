# An entry of a relative vtable keeps all pointers to its function where they were.
. "$TESTS/rewrite/passes/common.bash"

build pointers.c relative-vtable.S
train
optimize -O3
same_output
points_to target__fdpr_old
