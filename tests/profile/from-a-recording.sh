# A recording serves as the profile of any file in it, wherever that file now is.
. "$TESTS/recording/common.bash"

calls_step() { disassemble_copy spin | grep -c 'call.*<step>' || true; }

build busy.c
hone record -q -F 2000 ./prog long >expected
expect_status 0 hone optimize prog -f hone.data --json
expect_json '.samples > 20 and .matched_share > 0.99' stdout
expect_match 'estimated from [0-9]+ samples' stderr
same_output
has_symbol spin__fdpr_old
expect_equal "$(calls_step)" 0

strip -o renamed prog
mv prog old
hone optimize -q renamed -f hone.data
same_output ./renamed.fdpr
expect_error 'has no samples in' hone optimize /bin/true -f hone.data
expect_error 'name one with --binary' hone profile show hone.data

build busy.c -O1
expect_error 'another build of' hone optimize prog -f hone.data
