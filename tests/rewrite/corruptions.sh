# The validator catches each kind of random damage, and what it passes changes no output.
. "$TESTS/lib.sh"

[[ -x ${HONE%/*}/corrupt ]] || skip "the tool that does the damage is not built beside this hone"
KIND=static build "$TESTS/rewrite/hazards/programs/exceptions.cpp"
expect_status 0 "$TESTS/corruptions" 600 ./prog
for kind in register displacement condition dropped added entry row; do
    expect_match "caught: $kind$" stdout
done
expect_match 'run: caught, wrong' stdout
expect_match 'run: passed, same' stdout
