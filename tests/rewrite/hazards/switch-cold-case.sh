# A jump table leads into GCC's .cold part, which is entered with a live frame and jumps back.
. "$TESTS/lib.sh"

[[ $FEATURE != large-model ]] || skip "a table of whole words is not cloned, so cold cases run in old code"
use_compiler gcc
build switch-cold-case.c -O2 -freorder-blocks-and-partition
rewritten main dispatch
never_runs dispatch.cold
survives_rewriting
