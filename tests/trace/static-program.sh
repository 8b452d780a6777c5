# A static program's functions are traced from its first instruction, with either clock.
. "$TESTS/trace/common.bash"

KIND=static
build counting.c
traced -F '*' --mute-rate 0 -- ./prog 3 1000
expect_calls _start=1 main=1 worker=3 inner=6000
summarize threads
expect_json '.rows | length == 4' threads.json

traced -F worker -F inner --system-clock -- ./prog 3 1000
expect_calls worker=3 inner=6000
expect_row calls.json worker '.total_ns > 0'

traced -- ./prog 1 1
expect_match 'only --functions can trace it' stderr
