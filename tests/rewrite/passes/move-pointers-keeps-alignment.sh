# A program may keep tags in the low bits of pointers to aligned functions.
. "$TESTS/rewrite/passes/common.bash"

build tagged-pointers.c
train
optimize -O3 --disable align,branch-boundaries
has_symbol second__fdpr_old
same_output
