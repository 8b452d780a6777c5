# Events are filtered by time, thread, group and name, in listings and summaries alike.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build counting.c
traced -F worker -F outer -F inner -g sync -- ./prog 2 3
hone events --json >all.json
tid=$(jq '.rows[0].tid' all.json)
round='outer( inner( ) inner( ) )'

expect_equal "$(outline --thread "$tid" --groups functions)" "worker( $round $round $round )"
expect_equal "$(outline --thread "$tid" --name 'w*' --name '*unlock' --limit 3)" \
    "worker( pthread_mutex_unlock pthread_mutex_unlock"
summarize calls --thread 'pro?' --name inner
expect_json '[.rows[].count] == [12]' calls.json

# From the end of the thread's first round to the end of its second.
read -r from to < <(jq -r "[.rows[] | select(.tid == $tid and .name == \"outer\" and .kind == \"end\")
    .time_ns] | \"\(.[0] + 1) \(.[1])\"" all.json)
window=(--thread "$tid" --from "${from}ns" --to "${to}ns")
expect_equal "$(outline "${window[@]}" --groups functions)" "$round"
summarize calls "${window[@]}"
expect_row calls.json worker ".total_ns == $to - $from"
expect_row calls.json inner '.count == 2'

# The tree looks through what is left out.
summarize calls --tree --name worker --name inner
expect_json '[.rows[] | [.depth, .name, .count]] == [[0, "worker", 2], [1, "inner", 12]]' calls.json

expect_status 0 hone events --summary locks --groups functions
expect_match 'nothing of this kind passes the filters' stderr
expect_error 'ends at .* before --from' hone events --from 1000
expect_error 'ends at .* before --from' hone export hone.trace --format chrome --from 1000
expect_error 'ends at .* before --from' hone view hone.trace --from 1000
expect_error "no thread matches 'nobody'" hone events --thread nobody
expect_error "no event matches 'nothing'" hone events --name nothing
for words in '--groups x' '--summary x' '--summary io --tree' '--from 2 --to 1' '--from soon'; do
    read -ra options <<<"$words"
    expect_status 2 hone events "${options[@]}"
done

# Brackets may be a name's own.
cp prog 'pool[1]'
traced -g sync -- './pool[1]' 1 1
summarize calls --thread 'pool[1]'
expect_row calls.json pthread_mutex_lock '.count == 1'
