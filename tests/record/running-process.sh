# A running process is sampled and left running, even if its file is gone. The recording can be read
# while it grows, after Ctrl-C and after a kill.
. "$(dirname "$0")/common.bash"
need_sampling

build shapes.c
./prog ready forever &
target=$!
trap 'kill -KILL $target' EXIT
wait_until test -e ready
rm prog

for signal in INT KILL; do
    rm -f hone.data
    # A shell has its background jobs ignore SIGINT.
    env --default-signal=INT "$HONE" record -p $target 2>log &
    recorder=$!
    wait_until has_samples '_start;.*;main;forever;spin'
    kill -$signal $recorder
    status=0
    wait $recorder || status=$?
    fold
    expect_samples 20 ';main;forever;spin'
    if [[ $signal == INT ]]; then
        expect_equal $status 0
        expect_lines 0 warnings
    else
        expect_match 'hone.data: the recording was not finished' warnings
    fi
    expect_match '^State:.*running' /proc/$target/status
done

expect_error 'process 2147483647: no such process|cannot sample' hone record -p 2147483647
