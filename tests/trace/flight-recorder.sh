# A flight recorder keeps the last events, within the calls that were open.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build -I"$INCLUDE" phases.c
traced -F main -F descend -F brief --mute-rate 0 --flight-recorder 50k -- ./prog
expect_match 'older events were overwritten' stderr
expect_true "$(stat -c %s hone.trace) > 40000 && $(stat -c %s hone.trace) < 51000"
hone events -q --json --name step --name main >events.json
expect_json '.events + .overwritten == 2 * (100000 + 202) + 100' events.json
expect_json '.rows[0] | .name == "main" and .began_earlier' events.json
expect_json '.rows[-1] | .name == "main" and .kind == "end" and .ending == null' events.json
expect_json '[.rows[].value // empty] | .[0] > 999 and . == [range(.[0]; 100000; 1000)]' events.json
