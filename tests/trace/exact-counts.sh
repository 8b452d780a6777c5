# Counts are exact with 8 threads: recorded, muted, stripped, and with buffers that keep filling.
. "$TESTS/trace/common.bash"

build counting.c
expect_exact() {
    expect_calls "$1=8" "$2=160000" "$3=320000" pthread_mutex_lock=160000 pthread_mutex_unlock=160000
    expect_json '.dropped == 0' calls.json
}

traced -F '*' -g sync --mute-rate 0 -- ./prog 8 20000
expect_exact worker outer inner
expect_row calls.json inner '.recorded == 320000 and .self_ns == .total_ns and .p50_ns <= .p99_ns'
expect_json '[.rows[] | {(.name): .}] | add | .outer.self_ns == .outer.total_ns - .inner.total_ns' calls.json
summarize calls --tree --groups functions
expect_json '[.rows[] | select(.name | test("worker|outer|inner")) | [.depth, .name, .count]] ==
    [[0, "worker", 8], [1, "outer", 160000], [2, "inner", 320000]]' calls.json

# So small a buffer also keeps the program from finishing before the collector can mute anything.
traced -F '*' -g sync --mute-rate 20 --buffer 512KiB -- ./prog 8 20000
expect_exact worker outer inner
expect_row calls.json inner '.muted and .recorded < .count'
expect_match 'calls were only counted: their functions were muted' stderr

mapfile -t names < <(for name in worker outer inner; do nm prog | sed -n "s/^0*\(.*\) T $name$/fn_\1/p"; done)
strip prog
traced -F '*' -g sync -- ./prog 8 20000
expect_exact "${names[@]}"
