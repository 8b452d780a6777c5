# Waits on bare futexes have the program's own call sites, and a thread runs only while it has a CPU.
. "$TESTS/trace/common.bash"

# expect_wait NAME SITE NANOSECONDS
expect_wait() {
    hone events -q --json --name "$1" >waits.json
    expect_json "any(.rows[]; .duration_ns > $3 and (.site | startswith(\"$2\")))" waits.json
}

g++ -O2 -g -fopenmp -pthread "$HERE/programs/futexes.cpp" -o prog
OMP_WAIT_POLICY=passive traced --enable futex_sampled -- ./prog
expect_wait futex wants_answer 4e8
expect_wait futex_sampled wants_turn 4e8
summarize threads
for name in patient parallel; do
    expect_row threads.json $name '.lock_ns > 4e8 and .running_ns < 5e7 and (.running_estimated | not)'
done
summarize locks
expect_json '[.rows[] | select(.kind == "futex" and .total_ns > 4e8)] | length == 2' locks.json

# With no call to explain it, the wait is still not taken for running.
traced --groups process -- ./prog
summarize threads --from 0.2 --to 0.5
expect_row threads.json patient '.other_ns > 2e8 and .running_ns < 3e7'

# Two that compute on one CPU each have half of it.
busy='timeout 0.6 sh -c "while :; do :; done"'
hone trace -q -- taskset -c "$(grep -Po 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)" sh -c "$busy & $busy; wait"
summarize threads
expect_json '[.rows[] | select(.ready_ns > 2e8 and .running_ns < 0.6 * .total_ns)] | length == 2' threads.json

rustc -O "$HERE/programs/mill.rs" -o mill
traced --groups sync,memory -- ./mill
expect_wait futex mill::wants_gate 2e8
summarize memory
expect_json '[.rows[] | select(.name == "mill::makes_boxes").bytes] | sort == [1234, 7680]' memory.json
