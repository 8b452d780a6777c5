# The kernel restarts an rseq section only if it is interrupted between the addresses in its
# descriptor.
. "$TESTS/lib.sh"

need_glibc "rseq area"
build restartable-sequence.c restartable-sequence.S
rewritten main
left_alone 'keyed-by-address|unreached-bytes' wait_for_abort
survives_rewriting
