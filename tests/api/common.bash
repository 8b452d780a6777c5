# shellcheck shell=bash
. "$TESTS/lib.sh"
HERE=$TESTS/api

# A program that uses a sanitized library must be sanitized too.
SANITIZE=()
if grep -qa __asan_init "$HONE"; then SANITIZE=("-fsanitize=address,undefined"); fi

# build_client NAME FLAGS...: programs/NAME.c, linked to the libhone beside $HONE.
build_client() {
    local name=$1
    shift
    gcc -O1 -Wall -Werror -pthread "${SANITIZE[@]}" -I"$TESTS/../include" -I"$TESTS" -o "$name" \
        "$(source_path "$name.c")" "$@" -L"${HONE%/*}" -Wl,-rpath,"${HONE%/*}" -lhone
}

# line_of TEXT SOURCE: the number of the one line that holds TEXT.
line_of() { grep -nF -- "$1" "$(source_path "$2")" | cut -d: -f1; }

# start_of SYMBOL FILE
start_of() { printf '%#x\n' "0x$(nm "$2" | awk -v name="$1" '$3 == name { print $1 }')"; }

# Every instruction's address.
instructions_of() {
    objdump -d -j .text --no-show-raw-insn "$1" | sed -n 's/^ *\([0-9a-f]*\):\t.*/0x\1/p'
}

# expect_stack FILE OPTION...: the marked line of scale.h is found, with both calls that inline it.
expect_stack() {
    local line
    line=$(line_of INNERMOST scale.h)
    hone inspect "$@" --lines --json <<<"scale.h:$line" | jq -r '.rows[0].ranges[].start' >starts
    hone inspect "$@" --lines --json <starts >stack.json
    expect_json "[.rows[] | [., .inlined_into[] | \"\(.function) \(.file | sub(\".*/\"; \"\")):\(.line)\"]]
        | any(. == [\"scale scale.h:$line\", \"weigh orders.c:$(line_of MIDDLE orders.c)\",
                    \"total orders.c:$(line_of OUTERMOST orders.c)\"])" stack.json
}
