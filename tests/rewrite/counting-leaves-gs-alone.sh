# A library that the instrumented program has never heard of may use gs.
. "$TESTS/lib.sh"

build_library libgs.so owns-gs.c
build counting.c
hone instrument prog
expect_status 0 env LD_PRELOAD=./libgs.so ./prog.instr threads 1 1000
expect_match 'gs kept' stdout
expect_equal "$(calls_of tick)" 1000
