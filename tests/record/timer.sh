# Where perf_event_open is forbidden, a timer gives the same stacks, and the program does not notice.
. "$(dirname "$0")/common.bash"
need_timer

build shapes.c
expect_status 3 ./forbid perf "$HONE" record -- \
    sh -c './prog plain signalled clocks realigned thread forked; exit 3'
expect_match 'perf_event_open: Operation not permitted; sampling with a timer' stderr
expect_match 'samples of timer' stderr
fold
expect_whole_stacks

build undisturbed.c -o undisturbed
expect_status 0 ./forbid perf "$HONE" record -F 5000 -- ./undisturbed
fold
expect_samples 20 ';main'

expect_error 'page-faults: cannot be sampled' ./forbid perf "$HONE" record -e page-faults -- touch ran
expect_error 'cannot sample the whole system' ./forbid perf "$HONE" record -a -- touch ran
# LeakSanitizer needs ptrace too.
export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
expect_error 'perf_event_open: .*; ptrace: ' ./forbid both "$HONE" record -- touch ran
expect_no_file ran
