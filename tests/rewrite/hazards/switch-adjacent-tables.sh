# Tables with no bounds check lie end to end, and the last is followed by other data.
. "$TESTS/lib.sh"

build switch-adjacent-tables.c switch-adjacent-tables.S
rewritten main two_tables next_table
survives_rewriting
