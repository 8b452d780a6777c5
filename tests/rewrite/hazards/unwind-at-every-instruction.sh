# The program single-steps itself and unwinds from each instruction: entry jumps, probes and all.
. "$TESTS/lib.sh"

need_glibc "unwinder here"
build unwind-at-every-instruction.c unwind-at-every-instruction.S
rewritten main workload branchy interpret carry_loop
copied short_entry
survives_rewriting
