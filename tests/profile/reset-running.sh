# Reset discards a running program's counts so far, and it goes on counting.
. "$TESTS/profile/common.bash"

# wait_until was_called FUNCTION
was_called() { (($(calls_of "$1") > 0)); }

build busy.c
hone instrument -q prog
./prog.instr &
server=$!
trap 'kill "$server"' EXIT
wait_until was_called early
kill -USR1 "$server"
wait_until was_called late

hone profile reset prog.nprof
wait_until was_called late
expect_equal "$(calls_of early)" 0
expect_equal "$(calls_of main)" 0

# `main` is running but was not called since the reset. It is still optimized.
expect_status 0 hone optimize prog --json
expect_json '.rows[0].functions == 2' stdout
