# The check that every hazard goes through. A test says what must become of its functions, then
# calls `survives_rewriting`.

COPIED=() NEVER_RUN=() LEFT_ALONE=()
OPTIMIZE_LEVELS=(-O2 -O3)

# copied FUNCTION...: each is copied, but control may also pass through its old body.
copied() { COPIED+=("$@"); }

# never_runs SYMBOL...: the old code there does not run.
never_runs() { NEVER_RUN+=("$@"); }

# rewritten FUNCTION...: both.
rewritten() {
    copied "$@"
    never_runs "$@"
}

# left_alone REASON FUNCTION...: REASON is a key of `inspect --skipped`, or several joined by |.
left_alone() {
    local reason=$1 name
    shift
    for name; do LEFT_ALONE+=("$name $reason"); done
}

# A test redefines this to ask more of every output: check_output FILE MODE
check_output() { :; }

# survives_rewriting [FILE [COMMAND...]]
#
# Instruments, optimizes and stresses FILE, both as it is and stripped. Each output takes FILE's
# place in turn, as it is and stripped, and COMMAND must print what it did at first. The last output
# stays in place, so a second call, for another file, tests the two together.
survives_rewriting() {
    local file=${1:-prog} command=("${@:2}") input option seed=${SEED:-1}
    ((${#command[@]})) || command=("./$file")
    local work=$file.work
    mkdir "$work"
    cp "$file" "$work/full"
    strip -o "$work/stripped" "$file"
    nm --defined-only "$file" >"$work/symbols"

    expect_status 0 "${command[@]}"
    mv stdout expected
    [[ -s expected ]] || fail "the original prints nothing"
    if [[ $KIND == glibc ]]; then rewrite_glibc; fi

    for input in "$work/full" "$work/stripped"; do
        check_skip_reasons "$input"
        validly instrument "$input" -o "$input.instr" -f "$input.nprof" >/dev/null
        if [[ $LEVEL == Os || $FEATURE == large-model ]]; then excuse_unpatched "$input"; fi
        try_output "$input.instr" instrumented
        for option in "${OPTIMIZE_LEVELS[@]}"; do
            # A function under test may run only once, and must still be copied.
            validly optimize "$input" -f "$input.nprof" "$option" --disable spare-pages \
                -o "$input$option" --json >summary.json
            try_output "$input$option" optimized
        done
        record_share summary.json
        if [[ $input == */stripped ]]; then
            validly optimize "$input" -f "$input.nprof" --enable leave-cold -o "$input.lean" >/dev/null
            run_in_place "$input.lean" optimized
        fi
        validly optimize "$input" --stress $((seed++)) -o "$input.stress" >/dev/null
        try_output "$input.stress" stressed
    done
    COPIED=() NEVER_RUN=() LEFT_ALONE=()
}

# The functions below are parts of survives_rewriting, and see its variables.

# The first two where an entry jump would go, which is after any endbr64.
first_bytes() {
    objdump -s --start-address=$((0x$2)) --stop-address=$((0x$2 + 6)) "$1" |
        awk '/^ / && !seen++ { print substr($2 == "f30f1efa" ? $3 : $2, 1, 4) }'
}

# -Os leaves no padding, so a loop head in a function's first five bytes rules out any entry jump.
# Its old body then serves calls through pointers, uncounted. In the large code model all are such.
excuse_unpatched() {
    local list name address
    for list in COPIED NEVER_RUN; do
        local -n names=$list
        local kept=()
        for name in "${names[@]}"; do
            address=$(original_address "$name")
            if [[ $name == *.cold* ||
                $(first_bytes "$1" "$address") != $(first_bytes "$1.instr" "$address") ]]; then
                kept+=("$name")
            fi
        done
        names=("${kept[@]}")
        unset -n names
    done
}

try_output() {
    local output=$1 mode=$2
    run_in_place "$output" "$mode"
    # That an instrumented copy ran is shown later: only what the profile saw gets optimized.
    if [[ $mode != instrumented ]]; then check_copies "$output"; fi
    check_marks "$output"
    check_output "$output" "$mode"
    hone restore -q "$output" -o "$output.restored"
    expect_same_file "$input" "$output.restored"

    strip -o "$output.stripped" "$output" 2>stderr
    expect_lines 0 stderr
    run_in_place "$output.stripped" "$mode"

    if ((${#NEVER_RUN[@]})); then
        "$TESTS/poison" "$work/full" "$output" "$output.poisoned" "${NEVER_RUN[@]}"
        run_in_place "$output.poisoned" "$mode"
    fi
}

run_in_place() {
    local launcher=()
    if [[ $KIND == glibc ]]; then launcher=(env "LD_LIBRARY_PATH=$GLIBC/$2"); fi
    echo "running $1"
    cp --remove-destination "$1" "$file"
    expect_status 0 "${launcher[@]}" "${command[@]}"
    expect_same_file stdout expected
    expect_lines 0 stderr
}

original_address() {
    awk -v name="$1" '$NF == name { print $1; found = 1; exit } END { exit !found }' \
        "$work/symbols" || fail "the test's program has no function $1"
}

# has_copy ADDRESS: in output.symbols, ADDRESS is named X__fdpr_old, and X lies elsewhere.
has_copy() {
    awk -v old="$1" '
        $1 "" == old "" && sub(/(\.cold\.)?__fdpr_old$/, "", $3) { renamed[$3]; next }
        $1 "" != old "" && $2 != "V" { elsewhere[$3] }
        END { for (name in renamed) if (name in elsewhere) exit 0; exit 1 }' output.symbols
}

check_copies() {
    local name entry address
    nm --defined-only "$1" >output.symbols
    for name in "${COPIED[@]}"; do
        address=$(original_address "$name")
        has_copy "$address" || fail "$name ($address) has no copy in $1: $(skip_reason "$address")"
    done
    for entry in "${LEFT_ALONE[@]}"; do
        name=${entry% *}
        address=$(original_address "$name")
        if has_copy "$address"; then fail "$name ($address) has a copy in $1"; fi
    done
}

skip_reason() {
    jq -r --arg address "$(printf '0x%x' "0x$1")" \
        'first(.rows[] | select(.address == $address) | .reason) // "not skipped"' skipped.json
}

check_skip_reasons() {
    local entry address reason
    hone inspect "$1" --skipped --json >skipped.json
    for entry in "${LEFT_ALONE[@]}"; do
        address=$(original_address "${entry% *}")
        reason=$(skip_reason "$address")
        [[ $reason =~ ^(${entry#* })$ ]] || fail "${entry% *} in $1: $reason, not ${entry#* }"
    done
}

# tests/matrix gathers these in the file that $RECORD names.
record_share() {
    [[ -n ${RECORD:-} ]] || return 0
    jq -c --arg compiler "$COMPILER" '{
        compiler: $compiler,
        copied: ([.rows[] | select(.reason == "copied") | .weight] | add),
        total: ([.rows[].weight] | add)}' "$1" >>"$RECORD"
}
