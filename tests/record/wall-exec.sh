# A thread that calls exec goes on as the main one, and gets no more time under its old number.
. "$(dirname "$0")/common.bash"
need_perf_events

admit_user

build handover.c
as_user ./tool record -q --wall -- ./prog main || skip "an ordinary user may not sample here"
hone report -q --json --idle --by thread >threads.json
expect_json '[.rows[] | select(.tid != .pid).self] | (add // 0) < 200' threads.json
fold
expect_samples 150 ';finish;.*\[waiting: sleep\]'
