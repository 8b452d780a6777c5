# Calls return twice, or not at all: longjmp, siglongjmp from a handler, and the compiler's own
# pair.
. "$TESTS/lib.sh"

build longjmp.c
rewritten main descend retry recover
survives_rewriting
