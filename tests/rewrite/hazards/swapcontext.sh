# Coroutines switch stacks in the middle of functions, and one never finishes.
. "$TESTS/lib.sh"

need_glibc "swapcontext"
build swapcontext.c
rewritten main generate yield
survives_rewriting
