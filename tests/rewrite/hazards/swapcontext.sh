# Coroutines switch stacks in the middle of functions, and one never finishes.
. "$TESTS/lib.sh"

build swapcontext.c
rewritten main generate yield
survives_rewriting
