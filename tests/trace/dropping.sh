# With the collector stopped, a full buffer drops events, and every one is counted.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build -I"$INCLUDE" phases.c
cat >stalled <<'END'
#!/bin/bash
read -r collector _ <"/proc/$PPID/task/$PPID/children"
kill -STOP "$collector"
./prog
kill -CONT "$collector"
END
chmod +x stalled
[[ -e /proc/$$/task/$$/children ]] || skip "this kernel does not list children"

expect_status 0 hone trace --module ./prog -F brief --disable user --drop --buffer 256KiB -- ./stalled
expect_match '[0-9,]+ events were dropped' stderr
summarize calls
# A call whose exit was dropped is given one.
expect_json '.dropped > 0 and (.events + .dropped - 200000 | . == 0 or . == 1)' calls.json
