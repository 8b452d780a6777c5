# shellcheck shell=bash
# What the tests of single passes share.
. "$TESTS/lib.sh"

# hot_code FUNCTION [FILE]: the instructions of the copy's hot part, left in the file `code`.
hot_code() {
    has_symbol "$1__fdpr_old" "${2:-prog.fdpr}"
    disassemble_from "$@" >code
}

# calls CALLER CALLEE [FILE]: directly, from hot code.
calls() {
    hot_code "$1" "${3:-prog.fdpr}"
    expect_match "call +[0-9a-f]+ <$2>" code
}

# inlined CALLER CALLEE...: the original makes each call, and no part of the copy does.
inlined() {
    local callee
    disassemble "$1" prog >original
    has_symbol "$1__fdpr_old"
    # The call that a shadow stack needs is in the cold part.
    if [[ $FEATURE == shadow-stack ]]; then hot_code "$1"; else disassemble_copy "$1" >code; fi
    for callee in "${@:2}"; do
        expect_match "call +[0-9a-f]+ <$callee>" original
        expect_no_match "<$callee(__fdpr_old)?>" code
    done
}

# inlines_unless_disabled CALLER CALLEE: leaves the inlined version in prog.fdpr.
inlines_unless_disabled() {
    optimize --disable inline
    same_output
    calls "$1" "$2"
    optimize
    same_output
    inlined "$1" "$2"
}

# train_library NAME.so: keeps the original as NAME.so.full, and runs `prog` on an instrumented one.
train_library() {
    ./prog >expected
    mv "$1" "$1.full"
    hone instrument "$1.full" -o "$1" -f "$1.nprof" >/dev/null
    same_output ./prog
}

# optimize_library NAME.so [OPTION...]
optimize_library() { hone optimize "$1.full" -o "$1" -f "$1.nprof" "${@:2}" >/dev/null; }

# new_code_alignment FILE: that of the last executable segment, whose place must agree with it.
new_code_alignment() {
    local offset address alignment
    read -r offset address alignment < <(readelf -lW "$1" |
        awk '$1 == "LOAD" && / E / { last = $2 " " $3 " " $NF } END { print last }')
    expect_true "$offset % $alignment == 0 && $address % $alignment == 0"
    echo $((alignment))
}

# run_refusing_madvise COMMAND...: it prints what the original did. `stderr` has its requests.
run_refusing_madvise() {
    local status=0
    [[ -e watch ]] || build watch-madvise.c -o watch
    ./watch "$@" >stdout 2>stderr || status=$?
    ((status != 77)) || skip "ptrace is forbidden here"
    expect_equal "$status" 0
    expect_same_file stdout expected
}

# points_to SYMBOL: where the pointers in pointers.c lead, once it has found them all equal.
points_to() {
    expect_status 0 ./prog.fdpr where
    expect_equal "$(tail -n 1 stdout)" "$(address_of "$1")"
}
