# Unwinders know a signal trampoline by its exact bytes, and the kernel returns to it with no call.
. "$TESTS/lib.sh"

build signal-trampoline.c signal-trampoline.S
rewritten main handler
left_alone signal-return restorer
survives_rewriting
