# Counts are listed busiest first, and reset empties them.
. "$TESTS/lib.sh"

build work.c
train
expect_status 0 hone profile show --json prog.nprof
expect_json '[.rows[:2][].name] | sort == ["collatz", "step"]' stdout
expect_json ".rows[] | select(.name == \"step\") | .address == \"$(address_of step prog)\"" stdout
expect_status 0 hone profile show prog.nprof
expect_match '% +1 +0x[0-9a-f]+  main$' stdout

hone profile reset prog.nprof
expect_status 0 hone profile show --json prog.nprof
expect_json '.rows == []' stdout
