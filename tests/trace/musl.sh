# A program of another C library runs, and gives function events only.
. "$TESTS/trace/common.bash"
command -v musl-gcc >/dev/null || skip "musl-gcc is not installed"

musl-gcc -O2 -D_GNU_SOURCE -I"$TESTS" "$HERE/programs/corners.c" -o prog
traced --groups all -- sh -c './prog; exit'
expect_no_match 'relocating' stderr
traced --groups all --functions end_holding -- ./prog
expect_calls end_holding=1 pthread_join=0
