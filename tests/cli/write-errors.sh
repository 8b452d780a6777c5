# A result that cannot be written is a failure.
. "$TESTS/lib.sh"

to_full_disk() { "$@" >/dev/full; }
to_closed_output() { "$@" >&-; }

expect_error 'standard output: No space' to_full_disk hone --help
expect_error 'standard output' to_closed_output hone compare -n 1 true true
