# An indirect tail call's common target gets a direct jump.
. "$TESTS/rewrite/passes/common.bash"

for KIND in pie no-pie; do
    rm -f prog.nprof
    build indirect-calls.c
    train
    ./prog others >expected

    optimize
    same_output ./prog.fdpr others
    hot_code as_tail_call
    expect_match '\bj[a-z]+ +[0-9a-f]+ <common>' code

    optimize --disable promote-calls
    same_output ./prog.fdpr others
    hot_code as_tail_call
    expect_no_match '<common' code
done
