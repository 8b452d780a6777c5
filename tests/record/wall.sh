# With --wall each function gets the time that the program itself measures, and says what it waits in.
# shellcheck disable=SC2016  # jq has variables too
. "$(dirname "$0")/common.bash"
need_perf_events

admit_user

expect_true_times() {
    hone report -q --json --tid "$(jq .pid truth)" >report.json
    jq --slurpfile truth truth '($truth[0] | del(.pid)) as $times | ($times | add) as $all |
        [.rows[] | select($times[.name]) | {name, waits_in, waiting, total,
         error: ((.total_weight / 1000 - $times[.name]) / $all | fabs)}] | INDEX(.name)' report.json >found.json
    # A machine that is busy may keep the recorder from the shortest waits.
    expect_json 'length == 5 and all(.error < (if .name == "naps" then 0.08 else 0.04 end))' found.json
    expect_json '[.locks, .writes, .sleeps, .naps | .waits_in] == ["lock", "io", "sleep", "sleep"]' found.json
    expect_json '.sleeps.waiting > 0.97 * .sleeps.total and .works.total - .works.waiting > 250' found.json
    fold
    expect_samples 350 '(^|;)_start;.*;main;sleeps;.*;\[waiting: sleep\]'
}

build waits.c -pthread -fno-omit-frame-pointer
hone record -q --wall -- ./prog >truth
expect_true_times

hone report -q --json --state lock,io >report.json
expect_json '[.rows[].name] | index("locks") and index("writes") and (index("sleeps") | not)' report.json
hone report -q --json --state running >report.json
expect_json '.waiting == 0 and (.rows | max_by(.self).name) == "spin"' report.json
hone report -q --json --by state >report.json
expect_json '(.rows | INDEX(.name)) | .sleep.self > 1000 and .lock.self > 250 and .running.waiting == 0' report.json
hone annotate --function sleeps >listing
expect_match 'of its total waits \(sleep\)' listing
expect_status 2 hone report --state busy
expect_status 2 hone record --wall -a

# One thread stands for an idle pool.
build waits.c -pthread
if as_user ./tool record -q --wall -o user.data -- ./prog 50 >truth; then
    mv user.data hone.data
else
    hone record -q --wall -- ./prog 50 >truth
fi
expect_true_times
hone report -q --json >report.json
expect_json '.idle_threads == 49 and (.rows[] | select(.name == "idles").total_share < 0.5)' report.json
hone report -q --json --idle >report.json
expect_json '.rows[] | select(.name == "idles").total_share > 0.9' report.json

# Threads that were asleep before the recording began.
./prog 3 stay &
trap 'kill $!' EXIT
wait_until test -e ready
hone record -q --wall -p $! -- sleep 0.5
hone report -q --json --by thread >report.json
expect_json '.rows | length == 4 and all(.waiting >= 480)' report.json
fold
expect_samples 480 ';main;idles;.*pause.*;\[waiting: sleep\]'

hone record -q -- ./prog >truth
expect_error 'record it with --wall' hone report --state waiting

fold "$HERE/fixtures/version-2.data"
expect_same_file stacks "$HERE/fixtures/version-2.folded"
