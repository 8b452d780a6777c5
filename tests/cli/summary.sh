# The summary accounts for all execution, in words or as JSON, and -q drops it.
. "$TESTS/lib.sh"

build work.c
train

expect_status 0 hone optimize prog --skip step
expect_match '% +copied$' stdout
expect_match '^ +1 .*% +left alone: excluded by --skip' stdout
expect_match '^hot code .* -> ' stdout
expect_match '^taken branches .* -> ' stdout

expect_status 0 hone optimize prog --skip step --json
expect_json '[.rows[].share] | add | . > 0.999 and . < 1.001' stdout
expect_json '.rows[] | select(.reason == "by-request") | .functions == 1 and .weight > 0' stdout
expect_json '.taken_branches_before > 0 and .hot_bytes_after > 0' stdout

expect_status 0 hone instrument prog --json
expect_json '.counters > 0 and .rows[0].reason == "copied" and .rows[0].share == null' stdout

expect_status 0 hone instrument -q prog
expect_lines 0 stdout
