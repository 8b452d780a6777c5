# A test that allows more than the table holds must not make the next table's entries into targets:
# read from the wrong base, one of them here lands inside the bytes that an entry jump covers.
. "$TESTS/lib.sh"

build switch-loose-bound.c switch-loose-bound.S
rewritten main loose neighbour
survives_rewriting
