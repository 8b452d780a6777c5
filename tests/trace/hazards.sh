# Probes keep live flags and registers and the red zone, and can be unwound from.
. "$TESTS/trace/common.bash"

HERE=$TESTS/rewrite/hazards
while read -r name function; do
    build "$name.c" "$name.S"
    traced -F '*' --mute-rate 0 -- ./prog
    summarize calls
    expect_row calls.json "$function" '.recorded > 0'
done <<'END'
live-flags carry_in_and_out
live-registers main
red-zone main
unwind-at-every-instruction interpret
END
