# shellcheck shell=bash
. "$TESTS/lib.sh"
HERE=$TESTS/profile

# rows VIEW PROFILE [OPTION...]: the rows of `profile show --VIEW`, in an order that can be compared.
rows() {
    local view=$1
    shift
    hone profile show -q --json "--$view" "$@" | jq -c '.rows | map(del(.share)) | sort | .[]'
}

# same_edges FUNCTION PROFILE [OPTION...]: PROFILE has the edges that prog.nprof has.
same_edges() {
    local name=$1
    shift
    rows edges prog.nprof --function "$name" >edges.expected
    rows edges "$@" --function "$name" >edges.found
    expect_match count edges.expected
    diff edges.expected edges.found >&2
}

# same_counts PROFILE OTHER [OPTION...]: the options are for reading OTHER.
same_counts() {
    local view first=$1
    shift
    for view in blocks edges targets; do
        rows "$view" "$first" >"$view.expected"
        rows "$view" "$@" >"$view.found"
        expect_match count "$view.expected"
        diff "$view.expected" "$view.found" >&2
    done
}

# line_of MARK: the number of the line of shop.c that has the comment MARK.
line_of() { grep -n "// $1\$" "$HERE/programs/shop.c" | cut -d: -f1; }
