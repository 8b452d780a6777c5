# A rip-relative displacement is not always an instruction's last field.
. "$TESTS/lib.sh"

build rip-relative-operands.c rip-relative-operands.S
rewritten main store_immediates compute_with_immediates through_memory
survives_rewriting
