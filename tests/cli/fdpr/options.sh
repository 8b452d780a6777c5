# FDPR's options give the same file as the hone options that the manual maps them to.
. "$TESTS/cli/fdpr/common.bash"

train

# maps 'FDPR OPTIONS' HONE-OPTIONS...
maps() {
    local words
    read -ra words <<<"$1"
    fdprpro -q -a opt "${words[@]}" prog -o mapped
    optimize "${@:2}"
    expect_same_file mapped prog.fdpr
}

maps -O -O1
maps '' -O2
maps -O4 -O2
maps -dp -O2
maps '-A 0 -O3' --disable align,branch-boundaries
maps '-RC -bf -nop -A 32' -O1
maps '-O -sidf 50 -siht 0.5 -isf 12 -ihf 20' -O1 --enable inline
maps '-O -si -pto' -O1 --enable inline,promote-calls,bypass-plt
maps '-O -shci 20 -spc -lun 2 --reorder-data' -O1 --enable inline,bypass-plt
fdprpro -q -a opt -nop prog -o plain
expect_status 1 cmp plain mapped
same_output ./plain

printf '\xef\xbb\xbf# unsafe\r\n\r\ncollatz\r\n' >list
maps '-ifl list' --skip collatz

expect_status 0 fdprpro -a opt -tlo -bp -RD -lu 9 -fd 1022 prog
expect_lines 4 stderr
expect_match '^fdprpro: note: -RD does nothing' stderr
expect_status 0 fdprpro -a opt -w 1 -tlo -v 2 prog
expect_lines 0 stderr
expect_match copied stdout
expect_status 0 fdpr -a opt -q -tlo --log log prog
expect_equal "$(cat stdout stderr)" ''
expect_equal "$(cat log)" $'fdpr: note: -tlo does nothing here\nWrote prog.fdpr'

for option in -j --journal; do
    expect_status 0 fdprpro -a opt -q $option journal prog
    expect_equal "$(cat stdout stderr)" ''
    expect_equal "$(cat journal)" "$(fdprpro -a opt -v prog | grep -v ^Wrote)"
done
expect_status 1 fdprpro -a opt -j list prog

expect_status 0 fdpr -V
expect_match '^fdpr .*[0-9]+\.[0-9]+' stdout
expect_status 0 fdpr --help
expect_no_match '.{81}' stdout
sed -En '/^Options:/,/^$/s/^ {2,6}(-[^ ]*(, -[^ ]*)*).*/\1/p' stdout | grep -o '[^ ,]*' >options
expect_match '^-sidf$' options
while read -r option; do
    expect_match "\`${option}[ \`]" "$TESTS/../docs/fdpr.md"
done <options
