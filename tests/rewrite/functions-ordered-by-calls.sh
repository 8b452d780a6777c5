# Functions that call each other end up side by side, and one that never ran is not copied.
. "$TESTS/lib.sh"

build call-chains.c -fno-toplevel-reorder
train
optimize --disable inline
same_output

chains() { nm -n "$1" | sed -En 's/.* [Tt] (red|blue)_[123]$/\1/p' | uniq | wc -l; }
expect_equal "$(chains prog)" 6
expect_equal "$(chains prog.fdpr)" 2
expect_equal "$(address_of unused)" "$(address_of unused prog)"
