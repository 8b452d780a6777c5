# A trace goes to Chrome's format, to a file or a pipe alike, even when it takes several pieces.
. "$TESTS/report/common.bash"

build shapes.c
hone trace -q --functions descend --functions spin -- ./prog deep 3 >/dev/null
hone export hone.trace --format chrome -o trace.json
read_chrome trace.json >rows
expect_json '.warnings == []' rows
expect_rows 'select(.name == "descend" or .name == "spin") | "\(.parent)>\(.name)"' \
    'null>descend descend>descend descend>descend descend>spin'

late=$(hone events --json | jq '[.rows[] | select(.name == "spin") | .time_ns] | max + 1')
hone export hone.trace --format chrome --from "${late}ns" >late.json
expect_json 'all(.traceEvents[]; .name != "spin")' late.json
expect_error 'is a trace, which goes only to chrome' hone export hone.trace --format pprof -o out
expect_error 'would replace an input' hone export hone.trace --format chrome -o hone.trace
expect_error 'no such process or thread' hone export hone.trace --format chrome --tid 0
expect_error "is a trace, .*'hone events'" hone report hone.trace

hone trace -q --functions spin --mute-rate 0 -- ./prog >/dev/null
hone export -q hone.trace --format chrome -o trace.json
hone export -q hone.trace --format chrome | cmp - trace.json
expect_true "$(stat -c %s trace.json) > 2 << 20"
