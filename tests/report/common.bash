# shellcheck shell=bash
. "$TESTS/lib.sh"
HERE=$TESTS/report

export XDG_STATE_HOME=$PWD/state

# record [OPTION...] -- COMMAND...: into hone.data, with enough samples for a short run.
record() { hone record -q -e cpu-clock -F 4000 "$@" >/dev/null; }

# report OPTION...: leaves the rows in the file `rows`.
report() { hone report -q --json "$@" >rows; }

# line_of MARK FILE: the number of the line of a program that ends with the comment MARK.
line_of() { grep -n -E "(//|!) $1\$" "$HERE/programs/$2" | cut -d: -f1; }

# sum KEY CONDITION: over the rows that meet the jq condition.
sum() { jq "[.rows[] | select($2) | .$1] | add // 0" rows; }

# expect_rows FILTER TEXT: the jq filter's values for each row, with spaces between, give the text.
expect_rows() { expect_equal "$(jq -r "[.rows[] | $1] | join(\" \")" rows)" "$2"; }

# three_to_one KEY HEAVY LIGHT: two conditions divide nearly all samples so. The allowance is five
# standard errors for the number of samples, and three points for a clock that load makes uneven.
three_to_one() {
    local heavy light
    heavy=$(sum "$1" "$2")
    light=$(sum "$1" "$3")
    expect_json "($heavy + $light) as \$n | \$n >= 200 and \$n > 0.8 * .samples and
        ($heavy / \$n - 0.75 | fabs) < 0.03 + 5 * (0.75 * 0.25 / \$n | sqrt)" rows
}

# read_chrome FILE: its slices as rows, by the importer of Chromium's trace viewer.
read_chrome() {
    node "$HERE/programs/read_chrome.js" \
        "$(go env GOROOT)/src/cmd/trace/static/trace_viewer_full.html" "$1"
}
