# The bounds for a pc are plain numbers, among many others that only look like addresses.
. "$TESTS/lib.sh"

use_no_pie
build pc-in-range.c pc-in-range.S noise.S
rewritten main unwatched after_two on_fault
left_alone reads-own-code ranged keyed stored sized first_of_two second_of_two
left_alone 'keyed-by-address|reads-own-code' listed
survives_rewriting
