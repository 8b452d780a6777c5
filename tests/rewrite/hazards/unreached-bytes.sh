# Code that nothing visibly reaches is not dead: it is entered by arithmetic, and jumps into the
# first bytes.
. "$TESTS/lib.sh"

build unreached-bytes.c unreached-bytes.S
rewritten main
left_alone unreached-bytes two_doors
survives_rewriting
