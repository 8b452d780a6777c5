# Branch records give the counts that instrumenting does, and plain samples give their shape.
. "$TESTS/recording/common.bash"

KIND=no-pie build "$TESTS/profile/programs/shop.c"
make_up replay
train 2000

# show VIEW PROFILE FUNCTION
show() { hone profile show -q --json "--$1" "$2" --binary prog --function "$3"; }
# Whether each count in `found` is near its counterpart in `exact`.
near() {
    jq -n --slurpfile a exact --slurpfile b found 'def by_key: .[0].rows | INDEX([.from, .to] | tojson);
        ($b | by_key) as $found | $a | by_key | map_values(select(.count > 100)) | to_entries |
        map(($found[.key].count // 0) / .value.count)' >ratios
    expect_json 'length > 3 and min > 0.9 and max < 1.1' ratios
}

show edges prog.nprof '*' >exact
show edges branches.data '*' >found
near

for data in branches.data samples.data; do
    show targets $data sell >found
    expect_json '.rows | INDEX(.callee) | .discount.count / .surcharge.count | . > 2 and . < 4.5' found
    hone profile show -q --json $data --binary prog >found
    # The true ratio is 1. Samples tell time, and so give the calls of a function only roughly.
    expect_json '.rows | INDEX(.name) | .price_of.calls / (.discount.calls + .surcharge.calls) |
        . > 0.25 and . < 4' found
    expect_json '.rows | INDEX(.name) | (.refund.calls // 0) + .sell.calls < .price_of.calls / 100' found

    optimize -q -f $data
    same_output ./prog.fdpr 2000
    has_symbol sell__fdpr_old
    has_symbol price_of__fdpr_old
done
