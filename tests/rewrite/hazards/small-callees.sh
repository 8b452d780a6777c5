# Hot, small callees that must not be inlined carelessly: they depend on the frame that a call
# makes.
. "$TESTS/lib.sh"

[[ $FEATURE != large-model ]] || skip "one callee expects to find a direct call"
build small-callees.c small-callees.S
rewritten main
copied stack_misalignment eighth_argument
survives_rewriting
