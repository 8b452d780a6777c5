# With more stacks than a page holds, the rarest lose their callers, and self costs stay exact.
. "$TESTS/view/common.bash"

awk 'BEGIN {
    print "main;common;hot 5000"
    for (i = 0; i < 9000; i++) {
        printf "main;a%d;b%d", i % 100, i / 100
        for (depth = 0; depth < 50; depth++) printf ";deep"
        printf ";leaf%d 1\n", i % 3
    }
}' >many.folded
hone view -q many.folded
data_of report.html | jq '.runs[0] | . as $run | {
    notes, nodes: (.stacks.places | length), names: [.routines[].name],
    self: ([.cells.stacks, .cells.weights] | transpose | map({
        name: $run.routines[$run.places[$run.stacks.places[.[0]]].frames[0][0]].name, weight: .[1]
    }) | group_by(.name) | map({(.[0].name): map(.weight) | add}) | add)
}' >facts
expect_json '.nodes < 1000 and (.names | index("[rare callers]"))' facts
expect_json '.self == {hot: 5000, leaf0: 3000, leaf1: 3000, leaf2: 3000}' facts
expect_json '.notes[0] | test("64.3% of the samples have")' facts
