# Each kind of limit is found, with the cycles that the makers' figures give.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

for cpu in skylake cascadelake icelake alderlake sapphirerapids zen3 zen4; do
    predicts $cpu multiply_chain 6 dependency-chain
    expect_json '[.chain.links[] | [.instruction, .latency]] == [[0, 3], [1, 3]]' row
    expect_json '[.instructions[].critical] == [true, true, false, false]' row
    expect_json '[.instructions[].slots] == [1, 1, 1, 0]' row
    predicts $cpu multiplier 4 port
    expect_json '.busiest_ports == ["p1"] or .busiest_ports == ["alu1"]' row
    expect_json '.instructions[0] | .latency == 3 and [.ports[]] == [1]' row
    predicts $cpu broken_chain 2 port
    predicts $cpu jumpy 3 "$(case $cpu in sky* | cas* | ice*) echo port ;; *) echo front-end ;; esac)"
done

predicts skylake wide 3 issue-width
predicts icelake wide 2.4 issue-width
predicts sapphirerapids wide 2 issue-width
predicts skylake real_sum 4 dependency-chain
predicts sapphirerapids real_sum 2 dependency-chain
predicts zen3 real_sum 3 dependency-chain
predicts skylake chase 5 dependency-chain
predicts zen3 chase 4 dependency-chain
predicts skylake partial_write 4 dependency-chain
predicts zen3 divider 4.5 port
predicts skylake divider 8 port
predicts sapphirerapids divider 8 port
expect_json '.busiest_ports == ["div"]' row

predicts skylake marked 3 dependency-chain
predicts zen3 marked 2 dependency-chain
analyse zen3 long_chain
expect_json '.bottleneck == "window" and .cycles > 1.5 * (.bounds | map(.) | max)' row

analyse skylake two_iteration_chain
expect_json '.chain | .latency == 3 and .iterations == 2' row
expect_json '.bounds["dependency-chain"] == 1.5' row

# Only Skylake's family decodes a loop again when its branch touches a 32-byte boundary.
predicts skylake on_boundary 2 front-end
expect_json '.notes[0] | test("32-byte boundary")' row
analyse icelake on_boundary
expect_json '.cycles < 1.1' row
