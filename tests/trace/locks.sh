# A planted contended lock tops the summary, with its holder named.
# shellcheck disable=SC2016  # jq has variables too
. "$TESTS/trace/common.bash"

need_dynamic_linking
build -g locks.c
line=$(grep -n 'the planted hold' "$HERE/programs/locks.c" | cut -d: -f1)
top='.rows[0] | .name == "planted" and .total_ns >= 200e6 and (.holder | startswith("hog["))'

traced -- ./prog
summarize locks
expect_json "$top and .holder_site == \"hog (locks.c:$line)\" and .max_hold_ns >= 200e6 and
    .count == 5 and .failed == 1 and .contended >= 2 and (.waiter_site | startswith(\"waiter\"))" locks.json
expect_row locks.json nested '.count == 1000 and .contended == 0 and .hold_ns > 0'
expect_row locks.json checked '.count == 1 and .failed == 2'
expect_row locks.json table '.kind == "rwlock" and .count == 4 and .failed == 1'
expect_row locks.json finished '.kind == "condition" and .total_ns >= 200e6'
expect_row locks.json start '.kind == "barrier" and .count == 4'
expect_row locks.json arrivals '.kind == "semaphore" and .count == 3'
# The mutex of a condition is not held during the wait.
expect_json '([.rows[] | {(.name): .}] | add | .guard.hold_ns + .finished.total_ns) <= .duration_ns' \
    locks.json
hone events --summary locks >text
expect_match "^planted +mutex +5 .* hog\[[0-9]+\] +hog \(locks.c:$line\)$" text
hone events --name pthread_mutex_lock >text
expect_match "lock=planted, owner=[0-9]+\).* at waiter .* held by hog\[[0-9]+\] since hog" text
summarize locks --sites
expect_json '.rows[0] | .blocking_ns >= 200e6 and (.thread | startswith("hog"))' locks.json
summarize locks --sites --groups io
expect_json '.rows == []' locks.json
summarize threads
# What a call that blocks has of the CPU is running, so a wait is shorter than its call by up to that.
expect_row threads.json hog '.sleep_ns + .running_ns >= 200e6 and .sleep_ns > .running_ns and .cpu_ns > 0 and
    .running_ns + .waiting_ns == .total_ns'
expect_json 'any(.rows[]; .lock_ns + .running_ns >= 200e6 and .lock_ns > .running_ns)' threads.json

# A call site in a copy is the original's.
traced -F '*' -g sync -- ./prog
summarize locks
expect_json "$top and .holder_site == \"hog (locks.c:$line)\"" locks.json

# With the hold itself left out, the mutex still tells who has it.
traced --min-duration 100ms -- ./prog
summarize locks
expect_json "$top" locks.json

build -O0 locks.c
expect_status 0 hone events --summary locks
expect_match 'prog: is gone or has been rebuilt' stderr
expect_match '^prog\+0x[0-9a-f]+ +mutex' stdout
