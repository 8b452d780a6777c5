# Locks that are never released have their waits, holders and times held.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build deadlock.c
traced -- ./prog
summarize locks
for lock in left right; do
    expect_row locks.json "$lock" '.total_ns >= 100e6 and .hold_ns >= .total_ns and .holder != null'
done
