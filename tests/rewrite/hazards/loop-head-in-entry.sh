# A loop starts within the bytes that an entry jump would cover, and its old body can run too.
. "$TESTS/lib.sh"

build loop-head-in-entry.c loop-head-in-entry.S
rewritten main sum_to count_down
copied sum_with_side_door
survives_rewriting
