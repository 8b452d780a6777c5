# Constants lie inside a function and between functions, and one function's code is read as data.
. "$TESTS/lib.sh"

build constants-in-text.c constants-in-text.S
rewritten main reads_between reads_neighbour
left_alone 'reads-own-code|unreached-bytes|undecodable' reads_inside
left_alone reads-own-code is_read
survives_rewriting
