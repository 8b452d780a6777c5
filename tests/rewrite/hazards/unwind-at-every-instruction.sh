# The program single-steps itself and unwinds from each instruction: entry jumps, probes and all.
. "$TESTS/lib.sh"

need_glibc "unwinder here"
build unwind-at-every-instruction.c unwind-at-every-instruction.S
rewritten main workload interpret carry_loop
# There its switch is not resolved, so the cases run in old code, or it gets no entry jump.
[[ $LEVEL == O0 || $FEATURE == large-model ]] || rewritten branchy
copied short_entry
survives_rewriting
