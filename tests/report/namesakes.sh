# A row is one function of the source, whatever the compiler has called its copies.
. "$TESTS/report/common.bash"

use_compiler gcc
build namesakes.cpp -g
record -- ./prog

for mark in left right first second both; do
    line=$(line_of $mark namesakes.cpp)
    on_line=".module == \"prog\" and .line == $line"
    report --by line
    self=$(sum self "$on_line")
    expect_true "$self > 0"
    report
    expect_rows "select($on_line).self" "$self"
done
expect_rows "select($on_line).name" '(anonymous namespace)::both_ways(unsigned long)'
expect_rows '.name | select(startswith("numbered"))' numbered

hone report >text
expect_match " operator\(\) at namesakes.cpp:$(line_of second namesakes.cpp) \(inlined\)$" text
expect_match " step at namesakes.cpp:$(line_of left namesakes.cpp) \(inlined\)$" text

# Each is annotated with its own line and instructions.
steps=$(sum self '.name == "step"')
hone annotate --function step --json >rows
expect_equal "$(sum self '.kind == "instruction"')" "$steps"
expect_json '[.rows[] | select(.kind == "instruction").address] |
    length == (unique | length)' rows
expect_equal "$(jq '[.rows[] | select(.kind == "line")] | length' rows)" 2

# A lambda is not the function that it is written in.
printf '%s\n' 'main;f(int) 1' 'main;sort;f(int)::{lambda()#1}::operator()() const 2' >stacks
report stacks --callers f
expect_rows .name main
