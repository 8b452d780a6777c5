# __morestack runs the rest of its caller, which it finds one byte past its return address.
. "$TESTS/lib.sh"

need_glibc "split stacks"
use_compiler gcc
build split-stack.c -fsplit-stack
left_alone 'return-address|unreached-bytes' descend
copied plain
survives_rewriting
