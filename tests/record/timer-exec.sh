# An exec that kills threads while the timer holds them neither hangs nor ends the sampling.
. "$(dirname "$0")/common.bash"
need_timer
build execs.c

# On one core, a thread is held for as long as it waits for its turn.
core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
for command in 'exec ./prog 30' './prog 30; exit'; do
    expect_status 0 taskset -c "$core" ./forbid perf "$HONE" record -F 5000 -- sh -c "$command"
    fold
    expect_samples 5 ';finish'
done
