# At -O3, pointers from a relocation, from a copy and from old code all lead to the copy.
. "$TESTS/rewrite/passes/common.bash"

build pointers.c
train

optimize -O3
same_output
has_symbol from_copied_code__fdpr_old
expect_equal "$(address_of from_old_code)" "$(address_of from_old_code prog)"
has_symbol target__fdpr_old
points_to target

optimize -O3 --disable move-pointers
points_to target__fdpr_old
optimize -O2
points_to target__fdpr_old
