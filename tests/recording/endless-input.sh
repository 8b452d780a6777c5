# Input that never ends is refused, and does not end hone.
. "$TESTS/lib.sh"

expect_error 'standard input: is larger than the limit of 256 MiB' hone report - </dev/zero
expect_error 'is larger than the limit of 256 MiB' hone export <(yes 'main;work 1' || true) --format pprof -o out
expect_error 'is larger than the limit' hone instrument /bin/true --skip-file /dev/zero

# The sanitizers cannot start with a limit on memory.
if ! grep -qa __asan_init "$HONE"; then
    expect_error 'Cannot allocate memory' prlimit --as=600000000 "$HONE" report <(printf HONEDATA; cat /dev/zero || true)
fi
