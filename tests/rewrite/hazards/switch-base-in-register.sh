# A table's base is loaded long before the jump, used for data too, or differs by path.
. "$TESTS/lib.sh"

build switch-base-in-register.c switch-base-in-register.S
rewritten main hoisted
survives_rewriting
