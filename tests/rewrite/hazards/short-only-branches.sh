# jrcxz and the loop instructions have no long form and no inverse, and their targets move far away.
. "$TESTS/lib.sh"

build short-only-branches.c short-only-branches.S
rewritten main sum_to find_byte skip_byte low_half_is_zero
survives_rewriting
