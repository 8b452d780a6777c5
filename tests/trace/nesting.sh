# Exceptions, longjmp, tail calls, recursion and signal handlers give well-nested calls.
. "$TESTS/trace/common.bash"

use_compiler gcc
LEVEL=O2
build nesting.cpp
chosen=()
for name in 'case_*' after thrower jumper middle 'tail*' handler raiser; do chosen+=(-F "$name"); done
wanted="case_throw( middle( thrower( ! ! after( ) ) \
case_longjmp( middle( jumper( ! ! after( ) ) \
case_tail( tail( ) after( ) tail_by_pointer( ) after( ) ) \
case_recursion( case_recursion( case_recursion( ) ) ) \
case_signal( raiser( handler( after( ) ) ) raiser( handler( after( ) ! ! after( ) )"

traced "${chosen[@]}" -- ./prog
expect_equal "$(outline)" "$wanted"
traced "${chosen[@]}" -- ./prog on-another-stack
expect_equal "$(outline)" "$wanted"

summarize calls --tree
outermost=$(jq 'first(.rows[] | select(.name == "case_recursion")).total_ns' calls.json)
summarize calls
expect_row calls.json case_recursion ".count == 3 and .total_ns == $outermost"
