# shellcheck shell=bash
build loops.S

# analyse CPU FUNC OPTIONS...: leaves the first row in `row`, and all of them in `out`.
analyse() {
    hone pipeline prog "$2" --cpu "$1" --json "${@:3}" >out
    jq '.rows[0]' out >row
}

# predicts CPU FUNC CYCLES BOTTLENECK
predicts() {
    analyse "$1" "$2"
    expect_json "(.cycles / $3 - 1 | fabs) < 0.03 and .bottleneck == \"$4\"" row
}

address_of() { printf '0x%x' "0x$(nm prog | awk -v name="$1" '$3 == name { print $1 }')"; }
