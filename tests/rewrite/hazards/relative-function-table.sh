# Functions are called and compared through offsets from a table's base, which no scan can find.
. "$TESTS/lib.sh"

build relative-function-table.c relative-function-table.S
rewritten main first second
# These are the pointers that -O3 does not promise to find.
OPTIMIZE_LEVELS=(-O1 -O2)
survives_rewriting
