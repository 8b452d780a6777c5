# Shared counters are scaled, rates follow from them, and what was not counted is never zero.
. "$TESTS/stat/common.bash"
mock_machine
cat >counters <<'END'
1 1 2000000 2000000 2000000
0 0 3000000 2000000 1000000
0 1 2250000 2000000 500000
0 4 1000000 2000000 2000000
0 5 20000 2000000 2000000
0 3 0 2000000 0
0 2 errno 22
3 10001 45000 2000000 2000000
END

events='task-clock,{cycles,instructions,cache-references},branches,branch-misses,cache-misses'
mocked stat --json -e "$events" -e L1-icache-load-misses,bus-cycles true >out
expect_json '[.rows[].count] == [2e6, 6e6, 9e6, null, 1e6, 2e4, null, 45000, null]' out
expect_json '[.rows[].coverage] == [1, 0.5, 0.25, 0, 1, 1, 0, 1, 0]' out
expect_json '[.rows[1, 2, 5, 7] | [.rate, .rate_unit]] ==
    [[3, "GHz"], [1.5, "per cycle"], [2, "% of branches"], [5, "per 1000 instructions"]]' out
expect_json '.rows[3].unavailable == "does not fit in its group"' out
expect_json '.rows[6].unavailable | test("never got a counter")' out
expect_json '.rows[8].unavailable | test("no such counter")' out
expect_match '^0 1 0 cpu=-1 uk under 0$' opened

mocked stat -e "$events" true >out
expect_match '^ +9,000,000  instructions +1.50 per cycle +\(counted 25.0% of the time\)$' out
expect_match '^ +unavailable  cache-misses ' out

# Counts of different modes make no ratio.
mocked stat --json -e cycles:u,instructions:k true >out
expect_json '.rows[1].rate_unit == "per second"' out
expect_opened '0 0 0 cpu=-1 u' '0 1 0 cpu=-1 k'

# A pinned group that finds no counters is never enabled, and its leader may fail to be read.
printf '0 7 0 0 0\n0 8 0 0 0\n0 9 end\n' >>counters
mocked stat --json -e '{idle-cycles-frontend,idle-cycles-backend}:D,{ref-cycles,branches}:D' true >out
expect_json '[.rows[].count] == [null, null, null, null]' out

# In user mode alone the kernel would give zero for the last three.
touch paranoid
printf '1 3 0 9 9\n1 4 0 9 9\n2 12c 0 9 9\n' >>counters
mocked stat --json -e cycles,cycles:k,cs,migrations,sched:sched_switch sleep 0.01 >out
expect_json '.rows[0] | .count == 6e6 and .user_only' out
expect_json '.rows[2] | .count > 0 and .from_rusage' out
expect_json '[.rows[1, 3, 4] | .count == null and (.unavailable | test("not permitted"))] | all' out
expect_error 'whole CPUs is not permitted' mocked stat -a -e cs true
