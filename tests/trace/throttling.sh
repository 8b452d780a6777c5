# Whatever a limit keeps out of the file is still counted.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build -I"$INCLUDE" phases.c
chosen=(-F main -F brief -F lengthy --mute-rate 0)

traced "${chosen[@]}" --min-duration 300ms --disable user -- ./prog long
expect_calls brief=100000 lengthy=1 main=1
expect_row calls.json lengthy '.recorded == 1 and .total_ns >= 300e6'
expect_json '.too_short > 99990 and .too_short + .events / 2 == 100002' calls.json
expect_match 'shorter than --min-duration' stderr

traced "${chosen[@]}" --max-rate 1000 -- ./prog
expect_calls brief=100000 step=100
expect_json '.over_rate > 0 and .events > 0 and .events / 2 <= 101 + .duration_ns / 1e6' calls.json

traced "${chosen[@]}" --max-size 20k -- ./prog
expect_calls brief=100000 step=100
expect_json '.over_size > 0' calls.json
expect_row calls.json main '.max_ns != null'
expect_true "$(stat -c %s hone.trace) > 19000 && $(stat -c %s hone.trace) < 21000"
