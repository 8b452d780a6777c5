# A trace of the first version is still read, without the program that it is of.
# shellcheck disable=SC2016  # jq has variables too
. "$TESTS/trace/common.bash"

cp "$HERE/fixtures/version-1.trace" hone.trace
hone events -q >listing
expect_same_file listing "$HERE/fixtures/version-1.txt"
expect_calls leaf=6 level=7
expect_json '.muted == 4 and .status == 3 and .paused_ns > 0' calls.json
summarize locks
expect_json '.rows[0] | .count == 2 and .contended == 1 and .holder_tid == .pid' locks.json
expect_json '.rows[0] | .waiter_tid as $tid | $tid != .pid and (.waiter | endswith("[\($tid)]"))' locks.json
hone events -q --json >events.json
expect_json '[.rows[] | select(.holder)] | length > 0 and all(.holder_tid == .pid)' events.json

hone export -q hone.trace --format chrome -o trace.json
expect_json '[.traceEvents[] | select(.cat == "user").ph] | unique == ["C", "b", "e", "i"]' trace.json
expect_json 'any(.traceEvents[]; .ph == "X" and .name == "pthread_mutex_lock" and .dur > 0 and
    (.args.holder | startswith("demo[")))' trace.json
