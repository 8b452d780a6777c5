# __builtin_longjmp and a nested function's goto come back to a label that is only an immediate.
. "$TESTS/lib.sh"

use_compiler gcc
[[ $VARIANT != *relr* ]] || skip "it is linked as position-dependent"
KIND=no-pie
build nonlocal-jumps.c noise.S -fstack-protector-all
rewritten main give_up_on_thirds
left_alone reads-own-code resumes left_by_goto
survives_rewriting
