# Two frames of under a page each need no probe but the push of the call between them, which stays.
. "$TESTS/rewrite/passes/common.bash"

use_compiler gcc
build big-frames.c -fstack-clash-protection
train
optimize --disable promote-calls
same_output
inlined upper lower
hot_code upper
awk '/sub +\$0x[de][0-9a-f][0-9a-f],%rsp/ { printf "frame " } /push/ { printf "push " }' code >steps
expect_match '^(push )*frame (push )+frame' steps
