# Work is done only in children, which come from fork, vfork and exec and end with _exit.
. "$TESTS/lib.sh"

build fork-and-exit.c
rewritten main after_fork after_vfork after_exec
survives_rewriting
