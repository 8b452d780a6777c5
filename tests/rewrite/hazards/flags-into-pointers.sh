# A function that is reached through a pointer, a thunk and a wrapper reads its caller's flags.
. "$TESTS/lib.sh"

build flags-through-pointers.c flags-through-pointers.S -DREADERS
rewritten main top_bit jumps_on sign wraps_sign
survives_rewriting
