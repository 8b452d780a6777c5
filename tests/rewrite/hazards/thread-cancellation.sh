# Cancelling a thread unwinds it and runs its cleanup handlers, found by tables or by setjmp.
. "$TESTS/lib.sh"

for style in exceptions no-exceptions; do
    build thread-cancellation.c "-f$style" -o "$style"
    rewritten main worker block spin
    survives_rewriting "$style"
done
