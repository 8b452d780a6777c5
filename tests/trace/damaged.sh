# A cut-off trace is read up to the cut. Anything else that is wrong gets one line.
. "$TESTS/trace/common.bash"

build counting.c
traced -F inner --mute-rate 0 -- ./prog 1 30000
size=$(stat -c %s hone.trace)
last=0
for share in 10 35 60 85; do
    head -c $((size * share / 100)) hone.trace >part
    expect_status 0 hone events part --summary calls --json
    expect_match 'part: is cut short' stderr
    count=$(jq 'select(.cut).rows[0].count' stdout)
    expect_true "$count > $last && $count < 60000"
    last=$count
done

expect_error 'no such file' hone events missing
expect_error 'is not a trace' hone events prog
expect_error 'is not a regular file' hone events .
printf 'honetrac\3\0\0\0' >newer
expect_error 'version 3.*newer hone' hone events newer
printf 'honetrac\1\0\0\0\4\5\0\0\0\2\177\0x\0' >newer
expect_error 'kind of event .*newer hone' hone events newer
{ head -c 5000 hone.trace && head -c 100 /dev/zero | tr '\0' '\377' && tail -c +5101 hone.trace; } >spoilt
expect_error 'spoilt: is damaged near byte' hone events spoilt --summary calls
