# A pattern that matches nothing is an error for --only, and a note for --skip.
. "$TESTS/tune/common.bash"

build_work_with_library
expect_error "prog: no function for --only matches 'stpe'" \
    hone optimize prog --stress 1 --only main --only stpe
expect_error "matches '0x1' or 1 more" hone instrument prog --only 0x1 --only 'z*'
expect_no_file prog.fdpr
expect_no_file prog.instr

expect_status 0 hone optimize prog --stress 1 --skip stpe
expect_match "note: prog: no function to skip matches 'stpe'" stderr
expect_status 0 hone optimize prog --stress 1 --skip step --skip 'st*' --skip "$(address_of main prog)"
expect_lines 0 stderr

expect_status 0 tune_prog --binary libspin.so --only collatz --only spin -- ./prog
expect_error "the files to tune: .* matches 'spni'" tune_prog --binary libspin.so --only spni -- ./prog
