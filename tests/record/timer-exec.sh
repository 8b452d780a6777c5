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

build_library lose.so lose_request.c
tool=$HONE
HONE=./forbid hone_preloaded lose.so perf "$tool" record -q -- ./prog 0
fold
expect_samples 20 ';finish'

# The thread that takes over has used less CPU time than the main one, or more.
build handover.c
for worker in main other; do
    ./forbid perf "$HONE" record -- ./prog $worker 2>stderr
    fold
    expect_samples 20 ';finish;spin'
    expect_true "$(samples .) + $(grep -Po '\d+(?= lost)' stderr) < 600"
done
