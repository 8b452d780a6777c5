# 5,000 frames of one function count once towards its total, in every view and export.
. "$TESTS/report/common.bash"

stack=main$(printf ';descend%.0s' {1..5000})
printf '%s\n' "$stack;spin 30" "$stack 6" 'main;descend 4' >deep.folded

report deep.folded
expect_rows '"\(.name):\(.self):\(.total)"' 'spin:30:30 descend:10:40 main:0:40'
report deep.folded --tree
expect_json '(.rows | length) == 5002 and .rows[-1].depth == 5002 and .rows[-2].total == 36' rows
report deep.folded --tree --flatten
expect_rows '"\(.name):\(.self):\(.total)"' 'main:0:40 descend:10:40 spin:30:30'
report deep.folded --bottom-up
expect_rows 'select(.name == "main") | "\(.depth):\(.total)"' '5002:30 5001:6 2:4'
report deep.folded --callers descend
expect_rows '"\(.name):\(.total)"' 'main:40 descend:36'
hone report deep.folded --tree >text
expect_match ' 5,002 .* spin$' text
expect_true "$(wc -L <text) < 130"
hone export deep.folded --format folded | sort >exported
sort deep.folded | cmp - exported

# The same on a real stack, of as many frames as one sample can hold.
build shapes.c
record -- ./prog deep 300
report
expect_json '(.rows[] | select(.name == "descend").total_share) | . > 0.7 and . <= 1' rows
report --bottom-up --focus spin
expect_json '(.rows[] | select(.name == "main").depth) == 302' rows
