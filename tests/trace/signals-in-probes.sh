# A handler may interrupt a probe. Whatever that costs is counted as dropped.
. "$TESTS/trace/common.bash"

build storm.c
hone trace -q -F work -F tick --mute-rate 0 -- ./prog >counts
read -r works ticks <counts
expect_calls "tick=$ticks"
expect_json ".dropped <= $ticks / 100" calls.json
expect_row calls.json work ".count <= $works and .count >= $works - $(jq .dropped calls.json)"

# A jump may also come between a call's probe and its work.
hone trace -q -F work -F tick --mute-rate 0 --buffer 1MiB -- ./prog jump >counts
read -r works ticks <counts
expect_calls "tick=$ticks"
expect_json ".dropped <= $ticks" calls.json
expect_row calls.json work ".count >= $works - $ticks / 100 and .count <= $works + $ticks"
