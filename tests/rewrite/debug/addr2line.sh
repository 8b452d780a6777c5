# Each call in a copy, hot or cold, has the functions and lines that it had in the original.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -g
train
optimize -O1
has_symbol total__fdpr_1

# describe TOOL FILE PATTERN: the places of the instructions of `total` that match.
describe() {
    disassemble_copy total "$2" | grep -E "$3" | cut -d: -f1 | tr -d ' ' | sed 's/^/0x/' |
        "$1" -f -i -e "$2" | sed 's/__fdpr_1//' | sort
}
for tool in addr2line eu-addr2line llvm-addr2line; do
    describe $tool prog 'call|imul' >before
    describe $tool prog.fdpr 'call|imul' >after
    expect_match "$(at rare)" after
    expect_match 'scaled' after
    expect_same_file before after
done
