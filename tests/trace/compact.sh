# A function event takes at most 8 bytes.
. "$TESTS/trace/common.bash"

build counting.c
traced -F inner -F outer --mute-rate 0 -- ./prog 1 20000
summarize calls
expect_json ".events == 120000 and $(stat -c %s hone.trace) < 8 * .events" calls.json
