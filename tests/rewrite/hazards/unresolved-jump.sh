# An indirect jump that no analysis can follow lands in the old body, even on its second
# instruction.
. "$TESTS/lib.sh"

build unresolved-jump.c unresolved-jump.S
rewritten main
copied padded cramped
# Arithmetic on a function pointer is outside what -O3 promises.
OPTIMIZE_LEVELS=(-O1 -O2)
survives_rewriting
