# Only a word of a packed record, in noisy data, leads to a function's second instruction.
. "$TESTS/lib.sh"

use_no_pie
build packed-pointer-into-entry.c packed-pointer-into-entry.S noise.S
rewritten main
copied two_ways_in
survives_rewriting
