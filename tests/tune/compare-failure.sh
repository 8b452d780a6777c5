# A command that fails is an error, not a fast time.
. "$TESTS/lib.sh"

expect_error 'status 3 \(broken\)' hone compare true 'echo broken >&2; exit 3'
expect_error 'status 127' hone compare --duet no-such-command true
expect_error 'signal 9' hone compare 'kill -9 $$' true
expect_lines 0 stdout
