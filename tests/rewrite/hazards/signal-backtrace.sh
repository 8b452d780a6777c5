# A handler on its own stack walks through the signal frame and the copies below it, then resumes.
. "$TESTS/lib.sh"

need_glibc "backtrace"
build signal-backtrace.c
rewritten main descend touch handler
survives_rewriting
