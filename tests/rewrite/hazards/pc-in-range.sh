# A fault's pc or a return address is tested against labels, a listed range, and functions' bounds,
# also ones that are kept in variables.
. "$TESTS/lib.sh"

build pc-in-range.c pc-in-range.S noise.S
rewritten main unwatched after_two on_fault
left_alone reads-own-code ranged keyed stored sized first_of_two second_of_two
left_alone 'keyed-by-address|reads-own-code' listed
survives_rewriting
