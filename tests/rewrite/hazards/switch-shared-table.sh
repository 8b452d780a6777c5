# One table serves two jumps with different bounds, and a second function; it is also read as data.
. "$TESTS/lib.sh"

build switch-shared-table.c switch-shared-table.S
rewritten main
copied owner borrower
survives_rewriting
