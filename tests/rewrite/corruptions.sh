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

# The first code to run would count through a null pointer if it did not start the runtime.
"${HONE%/*}/corrupt" instrument prog started started.nprof 70 1 _start >verdicts
expect_match '^condition.*does not start the runtime$' verdicts
! grep '^condition.*passed$' verdicts || fail "a changed test of the runtime's state passed"
