# The padding near a function that needs a short entry jump is not free: code falls and jumps into
# it.
. "$TESTS/lib.sh"

build padding-in-use.c padding-in-use.S
rewritten main
copied needs_padding
survives_rewriting
