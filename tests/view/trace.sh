# In a browser, a trace shows exact counts, and who waited for whom; a large one says what it merged.
. "$TESTS/view/common.bash"

gcc -O2 -g -pthread "$HERE/programs/queue.c" -o queue
trace() { hone trace -q --functions '*' --groups sync,io --mute-rate 0 "$@"; }
trace --view -- ./queue 1000
hone events --summary locks --json >locks.json
trace -o large.trace -- ./queue 200000
hone view -q large.trace -o large.html
hone view -q large.trace --to 20ms -o early.html

data_of large.html >large.json
expect_json '.traces[0] | .resolution > 0 and ([.threads[].lanes[].counts | length] | add) < 401000' \
    large.json
# Merging loses no span.
expect_json '.traces[0] | .spanCount > 600000 and ([.threads[].lanes[].counts[]] | add) == .spanCount' \
    large.json
expect_error 'large.trace: ends at .* before --from' hone view large.trace --from 1000

tid=$(jq '.rows[0].holder_tid' locks.json)
hone view -q hone.trace --tid "$tid" -o one.html
data_of one.html >one.json
expect_json "[.traces[0].threads[] | select(.lanes != []).tid] == [$tid]" one.json
expect_error 'has no such process' hone view hone.trace --pid 0
browse trace
