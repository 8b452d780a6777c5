# A function that GCC split for partial inlining is one level of a tree, and recursion is still two.
. "$TESTS/report/common.bash"

# depths FUNC: the depths below main at which it has a share of the self cost.
depths() { jq -c "[.rows[] | select(.name == \"$1\" and .self_share > 0.01) | .depth - 1] | unique" rows; }

gcc -O2 -g --param=max-inline-insns-auto=20 "$HERE/programs/partial.c" -o prog
nm prog >symbols
expect_match ' parted\.part\.0$' symbols

record -- ./prog
report --tree --focus main
expect_equal "$(depths rejoined) $(depths parted)" '[1] [1]'

# The debug information really has `rejoined` within itself.
report --by address --focus rejoined
addr2line -fie prog "$(jq -r '.rows[0].address' rows)" >frames
expect_equal "$(grep -cx rejoined frames)" 2
report --by line --no-inline --focus rejoined
expect_json ".rows[0].line | IN($(line_of loop partial.c), $(line_of body partial.c))" rows

record -- ./prog deeper
report --tree --focus main
expect_equal "$(depths rejoined) $(depths parted)" '[2] [2]'
