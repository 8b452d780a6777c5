# At -O0 gdb must find the end of each prologue, even with counters in it.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -O0 -g3
tour_is_alike prog.instr
is_valid_dwarf prog.fdpr

{
    printf 'break main\nrun rush\n'
    printf 'step\n%.0s' {1..32}
    printf 'info macro DISCOUNT\n'
} >script.gdb
debugs_alike prog.fdpr
expect_match '^audit \(amount=1002\)' session
expect_match 'define DISCOUNT 3' session
