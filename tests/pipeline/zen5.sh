# What sets Zen 5 apart from the earlier ones.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

predicts zen5 wide 1.5 issue-width
predicts zen5 jumpy 1.5 front-end
predicts zen5 multiplier 1.33 port
expect_json '.busiest_ports == ["alu0", "alu1", "alu2"]' row
analyse zen5 memory_test
expect_json '[.instructions[].slots][:2] == [1, 0]' row

predicts zen5 real_sum 2 dependency-chain
predicts zen5 sum_and_mask 5 dependency-chain
predicts zen5 divider 4 port
predicts zen5 full_width 2 port
predicts zen4 full_width 4 port
for cpu in zen3 zen4 zen5; do predicts $cpu scalar_fma 2 port; done

predicts zen5 far_stores 2 port
predicts zen3 far_stores 4 port
for loop in byte_counter summing_load; do
    analyse zen5 $loop
    expect_json '.cycles < 1.5' row
    predicts zen3 $loop 8 dependency-chain
done
