# Which loops are analysed, which way around them, and how to choose otherwise.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

analyse zen3 nest
expect_json "[.rows[].address] == [\"$(address_of first_inner)\", \"$(address_of second_inner)\"]" out

predicts zen3 branching 6 dependency-chain
expect_json ".blocks | index(\"$(address_of long_arm)\")" row
expect_json '(.calls | not) and (.notes[0] | test("4 of its 6 blocks"))' row

analyse zen3 branching --block "$(address_of branching)" --block "$(address_of short_arm)" \
    --block "$(address_of latch)"
expect_json '(.instructions | length) == 5 and .bounds["dependency-chain"] == 1' row

predicts zen3 two_entries 6 dependency-chain

# A block is found from any address in it, with or without the function.
hone pipeline prog --cpu zen3 --json --block "$(printf %x $(($(address_of long_arm) + 5)))" >out
expect_json ".rows | length == 1 and .[0].address == \"$(address_of long_arm)\"" out
expect_json '.rows[0] | .cycles == 6 and .function == "branching"' out

# A stripped file gives the same answers.
strip -o stripped prog
for file in prog stripped; do
    hone pipeline $file --cpu skylake --json >out
    jq -c --arg first "$(address_of multiply_chain)" \
        '[.rows[] | select(.address >= $first) | [.address, .cycles]]' out >$file.cycles
done
expect_json ".[0] == [\"$(address_of multiply_chain)\", 6]" prog.cycles
expect_same_file prog.cycles stripped.cycles

hone pipeline prog main --cpu zen3 >out
expect_match 'no loops' out
