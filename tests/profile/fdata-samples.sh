# Samples with no branches become counts that add up along a path.
. "$TESTS/profile/common.bash"

build shop.c
./prog >expected
printf 'no_lbr cycles:u:\n1 price_of 0 40\n0 libc.so.6 1234 7\n' >samples.fdata

expect_status 0 hone profile show samples.fdata --binary prog --json
expect_json '.rows[0].name == "price_of" and .rows[0].calls > 0 and .profiled_functions == 1' stdout
expect_status 0 hone optimize prog -f samples.fdata --json
expect_json '.rows[0].functions == 1 + .guessed_functions' stdout
same_output
