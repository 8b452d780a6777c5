# Where a perf.data has no build ID, the file at the recorded path may be another.
. "$TESTS/recording/common.bash"

build busy.c -Wl,--build-id=0x0123456789abcdef
make_up identity

# named FILE [OPTION]...
named() {
    expect_status 0 hone report --json "$@"
    expect_lines 0 stderr
    expect_json 'any(.rows[]; .name == "spin")' stdout
}

doubted() {
    expect_status 0 hone report --json "$1"
    expect_match 'prog: may not be the file that ran.* --binary-dir$' stderr
    expect_json 'all(.rows[]; .name != "spin")' stdout
}

named here.data
expect_json 'any(.rows[]; .module == "[vdso]" and .name != "[unknown]")' stdout
doubted elsewhere.data
expect_json '[.rows[] | select(.module == "[vdso]").name] == ["[unknown]"]' stdout
named elsewhere.data --binary-dir .

# An upgrade leaves a file with an old date.
touch -d '2 hours ago' prog
touch -d '1 hour ago' here.data with-id.data
doubted here.data
doubted - <here.data
named with-id.data

# The vDSO has the most samples, but annotate picks code that it can show.
hone annotate -q elsewhere.data --binary-dir . --json >found
expect_json '[.rows[].name] | unique == ["spin"]' found
