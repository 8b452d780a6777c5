# Functions shorter than an entry jump lie side by side, with no padding.
. "$TESTS/lib.sh"

build tiny-functions.c tiny-functions.S
rewritten main
copied one_byte two_bytes three_bytes four_bytes five_bytes
survives_rewriting
