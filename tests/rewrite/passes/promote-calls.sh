# An indirect call's common target is called directly, and any other is still reached.
. "$TESTS/rewrite/passes/common.bash"

for KIND in pie no-pie; do
    rm -f prog.nprof
    build indirect-calls.c
    train
    ./prog others >expected

    optimize --disable inline
    same_output ./prog.fdpr others
    calls through_register common
    calls through_memory common

    optimize --disable inline,promote-calls
    same_output ./prog.fdpr others
    hot_code through_register
    expect_no_match '<common' code
done
