# Functions run on into the next one: directly, through padding, after a branch and after a call.
. "$TESTS/lib.sh"

build fall-through.c fall-through.S
rewritten main direct through_padding after_branch after_call last
survives_rewriting
