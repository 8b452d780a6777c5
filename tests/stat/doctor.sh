# What the doctor says matches what then happens, also where perf_event_open and ptrace are forbidden.
. "$TESTS/stat/common.bash"
compile -o forbid forbid.c
./forbid perf true || skip "no seccomp here"

is() { jq --arg name "$1" '.rows[] | select(.name == $name) | .available' found; }
counted() { hone stat --json -e "$1" true | jq '.rows[0] | .count != null and (.from_rusage | not)'; }

hone doctor --json >found
expect_equal "$(is 'perf events')" "$(counted task-clock)"
expect_equal "$(is 'kernel mode')" "$(counted faults:k)"
expect_equal "$(is 'hardware counters')" "$(counted cycles)"
expect_equal "$(is tracepoints)" "$(counted sched:sched_switch)"
expect_equal "$(is 'temporary programs')" true

put kernel/mm/transparent_hugepage/enabled 'always madvise [never]'
# LeakSanitizer needs ptrace.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
SYSFS_PATH=$PWD/sys TMPDIR=$PWD/absent ./forbid both "$HONE" doctor --json >found
for feature in 'perf events' 'whole-system events' ptrace 'huge pages' 'temporary programs'; do
    expect_equal "$(is "$feature")" false
done
./forbid perf "$HONE" doctor >text
expect_match '^Without perf events, record uses a timer' text
expect_match 'To fix: .*--cap-add=PERFMON' text

./forbid perf "$HONE" stat --json true >out
expect_json '[.rows[] | select(.count != null) | .event] == ["task-clock", "context-switches", "page-faults"]' out
expect_json '.rows[3].count > 10' out
