# Progress and colour appear only on a terminal, and -q and NO_COLOR turn them off.
. "$TESTS/lib.sh"

command -v script >/dev/null || skip "needs script(1)"
on_terminal() { TERM=xterm script -qec "$(printf '%q ' "$@")" /dev/null >screen || true; }
export SHELL=$BASH NO_COLOR=

expect_status 0 hone compare -n 2 true true
expect_lines 0 stderr
on_terminal "$HONE" compare -n 2 true true
expect_match 'round 2 of 2' screen
on_terminal "$HONE" compare -q -n 2 true true
expect_no_match 'round 2 of 2' screen
expect_match 'B/A' screen

on_terminal "$HONE" optimise
expect_match $'\e\\[[0-9;]*m' screen
NO_COLOR=1 on_terminal "$HONE" optimise
expect_no_match $'\e' screen
