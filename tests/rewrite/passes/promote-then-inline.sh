# A promoted target is inlined behind its test, whether or not pointers move.
. "$TESTS/rewrite/passes/common.bash"

build indirect-calls.c
train
./prog others >expected
for level in -O2 -O3; do
    optimize "$level"
    same_output ./prog.fdpr others
    hot_code through_memory
    expect_match '0x111\b' code
done
