# A retpoline in the middle of a function calls a label and overwrites the return address.
. "$TESTS/lib.sh"

use_compiler gcc
build retpolines.c -mindirect-branch=thunk-inline -fcf-protection=none
rewritten callback
left_alone 'return-address|reads-own-code' apply tail_call
survives_rewriting
