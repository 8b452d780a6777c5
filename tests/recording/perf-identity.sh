# Where a perf.data has no build ID, the file at the recorded path may be another.
. "$TESTS/recording/common.bash"

build busy.c -Wl,--build-id=0x0123456789abcdef
make_up identity

# warnings COUNT FILE
warnings() {
    expect_status 0 hone report --json "$2"
    expect_lines "$1" stderr
    expect_json 'any(.rows[]; .name == "spin")' stdout
}

warnings 0 here.data
expect_json 'any(.rows[]; .module == "[vdso]" and .name != "[unknown]")' stdout
warnings 1 elsewhere.data
expect_match 'prog: may not be the file that ran.* elsewhere.data .* from the host far-away$' stderr
expect_json '[.rows[] | select(.module == "[vdso]").name] == ["[unknown]"]' stdout

# An upgrade leaves a file with an old date.
touch -d '2 hours ago' prog
touch -d '1 hour ago' here.data with-id.data
warnings 1 here.data
expect_match 'prog: may not be the file that ran.* is older$' stderr
warnings 1 - <here.data
warnings 0 with-id.data

# The vDSO has the most samples, but annotate picks code that it can show.
hone annotate -q elsewhere.data --json >found
expect_json '[.rows[].name] | unique == ["spin"]' found
