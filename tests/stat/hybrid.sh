# An event is opened on each kind of core, and time on the other kind is not taken for a lost turn.
. "$TESTS/stat/common.bash"
mock_machine
pmu cpu_core 4 cpus 0-1 format/event config:0-7
pmu cpu_atom 8 cpus 2-3 format/event config:0-7
cat >counters <<'END'
0 400000000 6000 100 75
0 800000000 1000 100 25
0 400000001 3000 100 30
0 800000001 500 100 20
0 400000005 7 100 75
4 c2 40 100 75
8 c2 2 100 25
END

mocked stat --json -e '{cycles,instructions}' true >out
expect_json '[.rows[] | [.count, .coverage]] == [[7000, 1], [7000, 0.5]]' out
expect_opened '0 800000000 0 cpu=-1 uk' '0 400000000 0 cpu=-1 uk' \
    '0 800000001 0 cpu=-1 uk under 800000000' '0 400000001 0 cpu=-1 uk under 400000000'

mocked stat --json -e cpu_atom/cycles/,rc2,branch-misses,cpu_core/branch-misses/ true >out
expect_json '[.rows[].count] == [1000, 42, null, 7]' out
expect_json '.rows[2].unavailable | test("every kind of core")' out

# On a CPU there is one kind only, so there a short running time is a lost turn.
mocked stat --json -C 1-2 -e cycles true >out
expect_json '.rows[0].count == 8000 + 4000' out
expect_opened '0 400000000 0 cpu=1 uk' '0 800000000 0 cpu=2 uk'

# Two kinds of three do not cover the whole time either.
put devices/system/cpu/online 0-5
pmu cpu_lowpower 9 cpus 4-5 format/event config:0-7
echo '9 c2 3 100 25' >>counters
mocked stat --json -e 'cpu_[al]*/event=0xc2/' true >out
expect_json '.rows[0].count == 2 + 3' out
