# Bisecting a tuned folder of a stripped program gives a --skip that cures it.
. "$TESTS/tune/common.bash"

build picky.c
address=$(address_of picky prog)
strip prog
expect_status 1 tune_prog -- ./prog
expect_match 'hone bisect hone.out -- ./prog' stdout

expect_status 0 hone bisect hone.out --json -- ./prog
expect_json "[.rows[].address] == [\"$address\"]" stdout

expect_status 0 tune_prog --json --skip "$(jq -r '.rows[0].skip' stdout)" -- ./prog
expect_equal "$(verdict_of prog)" kept
