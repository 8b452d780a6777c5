# A load waits for a store exactly when their addresses must meet.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

predicts zen3 recurrence 12 dependency-chain
expect_json '.instructions[0].reads_store == {instruction: 2, iterations: 1, stalls: false}' row
expect_json '[.chain.links[].through_memory] == [false, false, true]' row

predicts zen3 lagged 4 dependency-chain
expect_json '.chain.iterations == 3' row

for apart in in_place unrelated; do
    analyse zen3 $apart
    expect_json '.cycles < 2 and all(.instructions[]; .reads_store == null)' row
done

# Only the code before the loop shows that the two pointers are one array.
predicts zen3 related 10 dependency-chain

analyse zen3 stalled
expect_json '.cycles == 19 and .instructions[1].reads_store.stalls' row
expect_json '.notes[0] | test("holds only a part")' row

# Newer cores rename a counter in memory as if it were a register.
predicts skylake counter 6 dependency-chain
analyse zen3 counter
expect_json '.cycles < 2' row
