# __builtin_longjmp and a nested function's goto come back to a label that is only an immediate.
. "$TESTS/lib.sh"

use_compiler gcc
if is_musl; then skip "it is linked with glibc"; fi
use_no_pie
build nonlocal-jumps.c noise.S -fstack-protector-all
rewritten main
# With shadow stacks, its last jump has the frame of its second instruction, so it gets no entry jump.
[[ $FEATURE == shadow-stack ]] || rewritten give_up_on_thirds
left_alone reads-own-code resumes left_by_goto
survives_rewriting
