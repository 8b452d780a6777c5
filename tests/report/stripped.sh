# Without symbols, functions are still told apart, and the parts of a split one count as one.
. "$TESTS/report/common.bash"

name_of() { nm full | awk -v name="$1" '$3 == name { sub(/^0+/, "", $1); print "fn_" $1 }'; }

build shapes.c -o full
nm full >symbols
expect_match ' two_parts\.cold$' symbols
strip full -o prog

record -- ./full parts
report
expect_json '.rows[0] | .name == "two_parts" and .self_share > 0.8' rows

record -- ./prog parts
report
expect_json ".rows[0] | .name == \"$(name_of two_parts)\" and .self_share > 0.8" rows
report --by loop --focus "$(name_of two_parts)"
expect_json '[.rows[] | select(.self_share > 0.15 and .line == null)] | length == 2' rows

record -- ./prog
report --callers "$(name_of spin)" --limit 2
expect_json "([.rows[].name] | sort) == ([\"$(name_of rarely)\", \"$(name_of often)\"] | sort)" rows

# Names from another build would be wrong.
build split.c
expect_status 0 hone report --json
expect_match 'prog: changed since it was recorded' stderr
expect_json '.rows[0] | .name == "[unknown]" and .module == "prog"' stdout
