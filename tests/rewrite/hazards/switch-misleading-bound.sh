# A comparison near the jump is not the table's bound, so a clone cut to it would be too short.
. "$TESTS/lib.sh"

build switch-misleading-bound.c switch-misleading-bound.S
rewritten main
copied other_register changed_after one_path_only negative_index
survives_rewriting
