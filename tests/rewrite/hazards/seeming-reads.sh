# An unwind row, or a callee's repeated comparison, seems to read what a counter may overwrite.
. "$TESTS/lib.sh"

build seeming-reads.c seeming-reads.S
rewritten main early_row compare_if same_start
survives_rewriting
