# With few samples, that code got none does not make it cold. With many, it does.
. "$TESTS/profile/common.bash"

build shop.c
./prog >expected
# cold_blocks SAMPLES: of price_of, which gets one; the others fall in another function.
cold_blocks() {
    printf 'no_lbr cycles:u:\n1 price_of 0 1\n1 boxes 0 %s\n' "$1" >samples.fdata
    hone profile show -q --json --blocks samples.fdata --binary prog --function price_of >blocks
    jq '[.rows[] | select(.count == 0)] | length' blocks
}

expect_true "$(cold_blocks 100000000) > 0"
expect_true "$(cold_blocks 1) == 0"
optimize -q -f samples.fdata
same_output
has_symbol price_of__fdpr_old
has_symbol refund__fdpr_old
