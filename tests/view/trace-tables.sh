# A page says when its tables of a trace are cut, and lists a lock that is only waited for.
. "$TESTS/view/common.bash"

gcc -O2 -pthread "$HERE/programs/many.c" -o many
hone trace -q --view -- ./many
data_of report.html >data
expect_json '.traces[0].notes | any(test("locks: 1 more")) and any(test("io: 1 more"))' data

gcc -O2 -pthread "$TESTS/trace/programs/deadlock.c" -o deadlock
hone trace -q -- ./deadlock
from=$(hone events --json --name pthread_mutex_lock | jq '[.rows[] | select(.kind == "begin").time_ns] | max')
hone view -q hone.trace --from "${from}ns"
data_of report.html >data
expect_json '[.traces[0].tables.locks.rows[] | select(.contended == 1).name] | sort == ["left", "right"]' data
