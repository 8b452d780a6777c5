# Hot, small callees that must not be inlined carelessly: they depend on the frame that a call
# makes.
. "$TESTS/lib.sh"

build small-callees.c small-callees.S
rewritten main
copied stack_misalignment eighth_argument
survives_rewriting
