# Exit statuses, repeats, intervals and signals.
# shellcheck disable=SC2016
. "$TESTS/stat/common.bash"
need_perf_events
build touch.c

expect_status 7 hone stat sh -c 'echo said; exit 7'
expect_match '^said$' stdout
expect_match 'ms  task-clock' stdout
expect_status 137 hone stat sh -c 'kill -9 $$'
PATH=/usr/bin:/bin expect_status 127 hone stat no-such-program
touch data
expect_status 126 hone stat ./data
for wrong in '' '-r 2 -p 1' '-r 2 -I 10 true' '-a -p 1' '-C 9999 true' '--list -e cs'; do
    # shellcheck disable=SC2086
    expect_status 2 hone stat $wrong
done
expect_equal "$(ulimit -Sn 200 && hone stat -q -r 2 -o limit.json sh -c 'ulimit -Sn')" $'200\n200'

# The runs fault on 2000, 4000 and 6000 pages.
hone stat --json -r 3 -e faults sh -c 'echo >>runs; ./prog $(($(wc -l <runs) * 1000))' >out
expect_json '.rows[0] | (.deviation - 2000 | fabs) < 50 and .count > 4000 and .count < 5000' out
expect_json '(([.runs[].rows[0].count] | add / 3) - .rows[0].count | fabs) < 1' out
expect_status 1 hone stat --json -r 3 false
expect_match 'the counts are of 1 of 3' stderr

# The third run fails, is interrupted or cannot start. The first two are kept, and it is not.
three_runs() {
    printf '#!/bin/sh\necho >>started\ncase $(wc -l <started) in %s;; esac\n' "$2" >job
    chmod +x job
    rm -f started kept.json
    expect_status "$1" hone stat -r 5 -e faults -o kept.json ./job
    expect_match 'the mean of 2 runs' stdout
    expect_json '(.runs | length) == 2' kept.json
}
three_runs 4 '3) exit 4'
three_runs 143 '3) kill $PPID; exec sleep 100'
three_runs 127 '2) rm job'

cp prog before
expect_error 'prog: is a program' hone stat -o prog ./prog 1
expect_same_file prog before

# The reader has left, and the command goes on until hone has tried to write to it.
mkfifo pipe
# shellcheck disable=SC2016,SC2094
env --default-signal=PIPE "$HONE" stat -I 1 -e faults -o piped.json \
    sh -c 'until grep -q "^syscw: [1-9]" /proc/$PPID/io; do sleep 0.01; done' 3<>pipe >pipe 3<&- || true
expect_json '.rows[0].count > 0' piped.json

# The command goes on until three intervals have been printed, so they must come as time passes.
# shellcheck disable=SC2094
hone stat -I 20 -e faults -o series.json sh -c 'until [ $(wc -l <shown) -gt 3 ]; do sleep 0.02; done' >shown
expect_json '(.intervals | length) > 3 and ([.intervals[].rows[0].count] | add) == .rows[0].count' series.json
expect_json '(([.intervals[].seconds] | add) - .seconds | fabs) < 1e-6' series.json

expect_status 3 hone stat --json -e faults sh -c 'trap "exit 3" TERM; kill $PPID; while sleep 0.01; do :; done'
expect_json '.rows[0].count > 0' stdout
