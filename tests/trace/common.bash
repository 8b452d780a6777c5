# What the tests of tracing share. They read hone.trace.
. "$TESTS/lib.sh"

export INCLUDE=$TESTS/../include

# traced OPTIONS... -- COMMAND...: the command does as it does alone.
traced() {
    local words=("$@") command=("$@")
    while [[ ${command[0]} != -- ]]; do command=("${command[@]:1}"); done
    "${command[@]:1}" >expected
    expect_status 0 hone trace --disable futex_sampled "${words[@]}"
    expect_same_file stdout expected
}

# summarize KIND OPTIONS...: into KIND.json.
summarize() { hone events -q --json --summary "$@" >"$1.json"; }

# expect_row FILE NAME CONDITION: a jq condition on the first row of that name.
expect_row() { expect_json "first(.rows[] | select(.name == \"$2\")) | $3" "$1"; }

# expect_calls NAME=COUNT...
expect_calls() {
    local pair
    summarize calls
    for pair; do
        expect_json "[.rows[] | select(.name == \"${pair%=*}\").count] | (add // 0) == ${pair##*=}" calls.json
    done
}

# outline OPTIONS...: the calls on one line, as in "a( b( ) c( ! )". A call that was unwound ends
# with "!", and one that is unfinished with "?".
outline() {
    hone events -q --json "$@" | jq -r '[.rows[] | (.name | sub("\\(.*"; "")) as $name |
        if .kind == "begin" then "\($name)(" elif .kind == "instant" then $name
        else {unwound: "!", unfinished: "?"}[.ending // ""] // ")" end] | join(" ")'
}

is_complete() { hone events -q --json --summary threads | jq -e '.cut | not' >/dev/null; }
