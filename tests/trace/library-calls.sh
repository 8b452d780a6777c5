# Library events have their arguments and results, and leave results and errno alone.
# shellcheck disable=SC2016  # jq has variables too
. "$TESTS/trace/common.bash"

need_dynamic_linking
build -fno-builtin -w library-calls.c
# expect_event CONDITION
expect_event() { expect_json "any(.rows[]; $1)" events.json; }

traced --groups all -- ./prog
hone events --json >events.json
expect_json '[.rows[].time_ns] | . == sort' events.json
expect_event '.name == "open" and .path == "missing" and .error == "ENOENT"'
expect_event '.name == "open" and .error == "EFAULT" and .path == null'
expect_event '.name == "pread" and .size == 4000 and .result == 2000 and .site != null'
expect_event '.name == "close" and .error == "EBADF"'
expect_event '.name == "read" and .kind == "end" and .ending != null'

summarize io
expect_row io.json write '.count == 10 and .bytes == 10000 and .p50_bytes == 1000 and .total_ns > 0'
expect_row io.json open '.count == 3 and .failed == 2'
summarize io --files
expect_row io.json pread '.file == "data" and .bytes == 2000'
expect_row io.json fread '.file == "data" and .bytes == 3000'
expect_row io.json recv '.file == "socketpair" and .bytes == 77'

block=$(jq 'first(.rows[] | select(.name == "malloc" and .size == 123456)).result' events.json)
expect_event ".name == \"realloc\" and .address == $block and .size == 200000"
expect_event '.name == "munmap" and .size == 12288'
expect_json '[.rows[] | select(.name == "memcpy" and .kind == "end").size] == [200000]' events.json

expect_json '[.rows[] | select(.name == "exit").result] == [3, 4, 7, 7, 0]' events.json
expect_json '[.rows[] | select(.name == "exit").pid] | unique | length == 5' events.json
parent=$(jq '.rows[0].pid' events.json)
expect_event ".fd == -4 and .pid != $parent"
expect_event ".name == \"exec\" and .result == 0 and .pid != $parent"
expect_event '.name == "exec" and .error == "ENOENT"'
expect_event '.name == "thread_start" and .routine == "blocked"'
expect_calls program_start=3 fork=2 posix_spawn=1 wait=4 thread_exit=1

traced -- ./prog
expect_calls write=10 fork=2 malloc=0
traced --groups io --disable 'p*,close' --enable realloc -- ./prog
expect_calls write=10 pread=0 close=0 realloc=1 malloc=0 fork=0
