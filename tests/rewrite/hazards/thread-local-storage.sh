# Each thread has its own variables, initialized and aligned, in a program.
. "$TESTS/lib.sh"

build thread-local-storage.c thread-local-variables.c
rewritten main worker bump
survives_rewriting
