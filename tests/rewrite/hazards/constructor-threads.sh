# Threads that a constructor starts are already running when main begins.
. "$TESTS/lib.sh"

build constructor-threads.c early-threads.c
rewritten main start_threads worker step
survives_rewriting
