# Steps and questions for tests that rewrite one file, `prog` unless another is named.

# validly ARGUMENT...: runs hone, whose validator must accept every copy.
validly() {
    hone "$@" 2>.notes || fail "status $? from: hone $*"$'\n'"$(cat .notes)"
    expect_no_match 'a bug in hone' .notes
}

# train [ARGUMENT...]: prog.instr runs and fills prog.nprof; `expected` is the original's output.
train() {
    ./prog "$@" >expected
    validly instrument prog >/dev/null
    same_output ./prog.instr "$@"
}

# optimize [OPTION...]: makes prog.fdpr.
optimize() { validly optimize prog "$@" >/dev/null; }

# same_output [COMMAND...]: prints what the original did, and no warning.
same_output() {
    (($#)) || set -- ./prog.fdpr
    expect_status 0 "$@"
    expect_same_file stdout expected
    expect_lines 0 stderr
}

# address_of SYMBOL [FILE]
address_of() {
    nm "${2:-prog.fdpr}" | awk -v name="$1" '
        $3 == name && !found { found = 1; sub(/^0+/, "", $1); print "0x" $1 }
        END { exit !found }' || fail "no symbol $1 in ${2:-prog.fdpr}"
}

has_symbol() { address_of "$@" >/dev/null; }

# calls_of FUNCTION [PROFILE]
calls_of() {
    hone profile show --json "${2:-prog.nprof}" |
        jq --arg name "$1" '[.rows[] | select(.name == $name) | .calls] | add // 0'
}

# disassemble SYMBOL [FILE]: one `address: instruction` a line.
disassemble() {
    objdump --disassemble="$1" --no-show-raw-insn "${2:-prog.fdpr}" | grep -E '^ *[0-9a-f]+:'
}

# disassemble_from REGEX [FILE]: the same from each such symbol, and through hot inlined code.
disassemble_from() {
    objdump -d --no-show-raw-insn "${2:-prog.fdpr}" | awk -v names="$1" '
        /^[0-9a-f]+ <.*>:$/ && !/__fdpr_2>/ { on = $2 ~ "^<" names ">" }
        on && /^ *[0-9a-f]+:/ { print; found = 1 }
        END { exit !found }'
}

# disassemble_copy FUNCTION [FILE]: its hot and cold parts.
disassemble_copy() { disassemble_from "$1(([.]cold[.])?__fdpr_1)?" "${@:2}"; }

# refused FILE REGEX: no command rewrites FILE. Each names the cause and leaves nothing behind.
refused() {
    mkdir refusal
    expect_error "$2" hone instrument "$1" -o refusal/out -f refusal/profile
    expect_error "$2" hone optimize "$1" --stress 1 -o refusal/out
    rmdir refusal
}

# runs_on_with_one_warning COMMAND...: prints what the original did, and one line about prog.nprof.
runs_on_with_one_warning() {
    expect_status 0 "$@"
    expect_same_file stdout expected
    expect_lines 1 stderr
    expect_match 'prog\.nprof' stderr
}
