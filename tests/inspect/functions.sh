# Functions are listed with the file's addresses, named by them once stripped.
. "$TESTS/lib.sh"

build work.c
address=$(address_of collatz prog)
expect_status 0 hone inspect prog --functions --json
expect_json ".rows[] | select(.name == \"collatz\") | .address == \"$address\" and .blocks > 3" stdout

strip prog
expect_status 0 hone inspect prog
expect_match "^ *$address .* fn_${address#0x}\$" stdout

expect_status 0 hone inspect prog --skipped --json
expect_json '.rows | length > 0 and all(.reason != null)' stdout
expect_no_match "\"$address\"" stdout
