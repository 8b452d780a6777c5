# Other events than the clock, lost samples, and what an ordinary user gets.
. "$(dirname "$0")/common.bash"
need_perf_events

build shapes.c
expect_status 0 hone record -e page-faults -c 10 --stack 4 -- ./prog faults
expect_match 'samples of page-faults.* 0 lost' stderr
fold
expect_true "$(samples ';main;faults') >= 1950 && $(samples ';main;faults') <= 2050"

# While the recorder is stopped, the kernel drops what does not fit, and each is counted.
# shellcheck disable=SC2016
expect_status 0 hone record -e page-faults -c 1 -- \
    sh -c 'kill -STOP $PPID; ./prog faults faults faults; kill -CONT $PPID; ./prog one'
read -r kept lost < <(sed -En 's/.*: ([0-9]+) samples of.*; ([0-9]+) lost.*/\1 \2/p' stderr)
expect_true "$lost > 0 && $kept + $lost >= 6000 && $kept + $lost < 7000"
expect_match 'to lose fewer' stderr

# Cycles give way to the clock where there are no counters, and the summary names what was used.
expect_status 0 hone record -e cycles -- ./prog plain
if grep -q 'cycles cannot be sampled' stderr; then
    expect_match 'samples of cpu-clock' stderr
    expect_error 'cache-misses: cannot be sampled' hone record -e cache-misses -- touch ran
    expect_error 'no branch records' hone record -b -- touch ran
    expect_no_file ran
else
    expect_match 'samples of cycles' stderr
fi

if ((EUID == 0)) && (($(cat /proc/sys/kernel/perf_event_paranoid) == 2)); then
    admit_user
    expect_status 0 as_user ./tool record -o user.data -- ./prog plain
    expect_match 'samples of cpu-clock:u' stderr
    fold user.data
    expect_samples 15 '_start;.*;main;plain;spin'
fi
