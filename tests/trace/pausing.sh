# A trace is paused and resumed from outside, and a pause brings its file up to date.
. "$TESTS/trace/common.bash"

cat >script <<'END'
: <first
"$HONE" trace --resume
: <second
"$HONE" trace --pause
cp hone.trace snapshot
: <third
"$HONE" trace -- true 2>refusal
"$HONE" trace --resume -o hone.trace
: <fourth
END
touch first second third fourth
opened() { hone events -q --json "$@" | jq -r '[.rows[].path // empty | select(test("^(first|second|third|fourth)$"))] | join(" ")'; }

for options in --max-size --flight-recorder; do
    hone trace -q --paused "$options" 1M --groups io -- bash script
    expect_equal "$(opened)" "second fourth"
    expect_equal "$(opened snapshot)" second
    expect_match 'is being recorded already' refusal
done
expect_error 'is not being recorded' hone trace --pause
