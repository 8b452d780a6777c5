# Names become the right codes, from the kernel's tables, a mock sysfs and libpfm4.
. "$TESTS/stat/common.bash"
mock_machine
pmu cpu 4 format/event config:0-7,32-35 format/umask config:8-15 format/edge config:18 \
    format/ldlat config1:0-15 events/mem-loads event=0xcd,umask=0x1,ldlat=3 \
    events/needy 'event=1,umask=?'
pmu power 20 cpumask 0,2 format/event config:0-7 events/energy-pkg event=0x02 \
    events/energy-pkg.scale 2.5e-1 events/energy-pkg.unit Joules
for n in 0 1; do pmu uncore_imc_$n 3$n cpumask 1 format/event config:0-7 events/reads event=4; done
put kernel/tracing/events/sched/sched_waking/id 301
put kernel/tracing/events/sched/enable 0
for code in '4 1000405c2' '4 1cd' '4 701' '4 1a8' '3 10102' '20 2' '30 4' '31 4' '2 12c' '2 12d' '4 c0'; do
    echo "$code 100 1 1"
done >counters

mocked stat --json -e 'cpu/event=0x1c2,umask=5,edge,name=mine/u, MEM-LOADS:k,cpu/mem-loads,ldlat=30/' \
    -e 'cpu/needy,umask=7/,r1a8,LLC-store-misses,{sched:*}:k' true >out
expect_opened '4 1000405c2 0 cpu=-1 u' '4 1cd 3 cpu=-1 k' '4 1cd 1e cpu=-1 uk' '4 701 0 cpu=-1 uk' \
    '4 1a8 0 cpu=-1 uk' '3 10102 0 cpu=-1 uk' '2 12c 0 cpu=-1 k' '2 12d 0 cpu=-1 k under 12c'
expect_json '[.rows[0, 6, 7].event] == ["mine", "sched:sched_switch:k", "sched:sched_waking:k"]' out

mocked stat --json -a -e power/energy-pkg/,imc/reads/ true >out
expect_opened '20 2 0 cpu=0 uk' '30 4 0 cpu=1 uk' '31 4 0 cpu=1 uk' '20 2 0 cpu=2 uk'
expect_json '[.rows[] | [.count, .value, .unit]] == [[200, 50, "Joules"], [200, 200, null]]' out
mocked stat --json -e energy-pkg,absent/event=1/ true >out
expect_json '[.rows[].unavailable] ==
    ["counts whole CPUs only; add -a", "this machine has no PMU named absent"]' out

export LIBPFM_FORCE_PMU=skl
mocked stat --json -e INST_RETIRED:ANY_P:u true >out
expect_json '.rows[0].count == 100' out
expect_match '^4 c0 0 cpu=-1 u$' opened
mocked stat --list --json >out
for row in 'INST_RETIRED:ANY_P model' 'power/energy-pkg/ pmu' 'sched:sched_waking tracepoint'; do
    expect_json "any(.rows[]; .event + \" \" + .kind == \"$row\")" out
done
expect_no_match 'scale|enable"' <(jq '.rows[].event' out)
mocked stat --list 'llc-st*' --json >out
expect_json '[.rows[] | [.event, .available]] == [["LLC-stores", false], ["LLC-store-misses", true]]' out
expect_status 2 mocked stat -e INST_RETIRED:NOTHING true
expect_match 'invalid event attribute' stderr

# This unit mask is spelled like a modifier.
export LIBPFM_FORCE_PMU=hsw
echo '4 1f1 100 1 1' >>counters
mocked stat -e 'L2_LINES_IN:I,{hsw::L2_LINES_IN:I}:u,L2_LINES_IN.I:k' true >out
expect_opened '4 1f1 0 cpu=-1 uk' '4 1f1 0 cpu=-1 u' '4 1f1 0 cpu=-1 k'
unset LIBPFM_FORCE_PMU

refused_event() {
    expect_status 2 mocked stat -e "$1" touch ran
    expect_lines 1 stderr
    expect_match "$2" stderr
    expect_no_file ran
}
refused_event cylces 'no such event'
refused_event sched:nothing 'no such event'
# libpfm4 has generic events of its own, which are no part of the model.
refused_event PERF_COUNT_SW_TASK_CLOCK:x=1:y 'no such event'
refused_event cycles:x modifiers
refused_event cpu/umask=256/ 'must fit in 8 bits'
refused_event cpu/event=x/ 'not a number'
refused_event cpu/colour=1/ "no event or term 'colour'"
refused_event cpu/needy/ 'needs a value'
refused_event cpu/event=1 'should look like'
refused_event '{cycles' 'a group looks like'
refused_event cycles,,cs 'not the name'
