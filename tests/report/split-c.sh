# A known 3:1 split of time in C is reported so by function, line, loop and instruction.
. "$TESTS/report/common.bash"

build split.c -g
record -- ./prog

report
three_to_one total '.name == "heavy"' '.name == "light"'
expect_json '([.rows[].self] | add) == .samples' rows
expect_json '.rows[0] | .name == "heavy" and .module == "prog" and .self_error < 0.1' rows
expect_json '(.rows[] | select(.name == "main").total_share) > 0.9' rows

report --by line
three_to_one total ".line == $(line_of heavy split.c)" ".line == $(line_of light split.c)"
three_to_one total ".line == $(line_of 'call heavy' split.c)" ".line == $(line_of 'call light' split.c)"
expect_json '.rows[0] | (.file | endswith("/split.c")) and (.source | endswith("// heavy"))' rows

report --by loop
three_to_one self ".line == $(line_of heavy split.c)" ".line == $(line_of light split.c)"
expect_rows 'select(.module == "prog") | "\(.name):\(.line):\(.depth)"' \
    "heavy:$(line_of outer split.c):1 heavy:$(line_of heavy split.c):2 light:$(line_of light split.c):1 main:$(line_of rounds split.c):1"
expect_json '.rows[1].parent == 0 and .rows[0].total >= .rows[0].self + .rows[1].total' rows

# Every address is that of an instruction, callers' too.
report --by address
three_to_one self '.name == "heavy"' '.name == "light"'
objdump -d prog >listing
for address in $(jq -r '.rows[] | select(.module == "prog") | .address[2:]' rows); do
    expect_match "^ *$address:"$'\t[0-9a-f ]+\t' listing
done
expect_json '[.rows[] | select(.name == "main" and .total_share > 0.1).instruction[:4]] == ["call", "call"]' rows

# stir is inlined into light.
report --bottom-up --focus stir --depth 3
expect_rows '"\(.name):\(.inlined)"' 'stir:true light:false main:false'
report --no-inline
three_to_one self '.name == "heavy"' '.name == "light"'
expect_json 'all(.rows[]; .name != "stir")' rows

report --tree --by loop --focus main --min-share 5
expect_rows 'select(.module == "prog") | "\(.depth)\(.name[:1])"' '1m 2m 3h 4h 5h 3l 4l'

hone report >text
expect_match '^hone.data: [0-9,]+ samples of .*; from ./prog$' text
expect_match '^ *[678][0-9]\.[0-9]% +±[0-9.]+ .* prog +heavy$' text
