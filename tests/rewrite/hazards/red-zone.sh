# Leaf functions keep data in all 128 bytes below the stack pointer, with flags live too.
. "$TESTS/lib.sh"

build red-zone.c red-zone.S
rewritten main sum_in_red_zone
survives_rewriting
