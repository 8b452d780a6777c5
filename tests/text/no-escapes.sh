# No format passes on a terminal's controls from a symbol, a path, a command or a line of source.
. "$TESTS/lib.sh"

bad=$'\e[31m\xc2\x9b\x9b\a'
prog=./prog$bad
sed "s/MARK/${bad//\[/\\[}/" "$HERE/programs/spin.c" >"spin$bad.c"
gcc -O1 -g "spin$bad.c" -o plain
objcopy --redefine-sym "spin=spin$bad" --redefine-sym "leaf=leaf$bad" plain "$prog"
hone instrument -q "$prog" -o instr -f counts
./instr
hone record -q -e cpu-clock -F 4000 -o samples -- "$prog" "$bad"
hone trace -q -o trace --functions '*' -- "$prog" "$bad" few

is_clean() {
    expect_status 0 hone "$@"
    [[ -s stdout || -s stderr ]] || fail "nothing from: $*"
    LC_ALL=C expect_no_match $'[\e\a\x9b]' stdout
    LC_ALL=C expect_no_match $'[\e\a\x9b]' stderr
}

for format in folded callgrind chrome; do is_clean export samples --format $format; done
for format in callgrind lcov fdata; do is_clean export counts --format $format; done
# The function keeps its counts, under its address.
mv stdout fdata
is_clean profile show fdata --binary "$prog" --function 'leaf*' --json
expect_json '[.rows[].calls] == [30000000]' stdout
is_clean export trace --format chrome
for format in text csv xml html json; do is_clean stat --format $format -e task-clock -- "$prog" "$bad" few; done
is_clean inspect "$prog" --cfg 'spin*' --dot

for json in '' --json; do
    for view in --functions --loops; do is_clean inspect "$prog" $view $json; done
    for view in --cfg --disasm --calls; do is_clean inspect "$prog" $view 'spin*' $json; done
    nm plain | sed -n 's/ T spin$//p' | is_clean inspect "$prog" --lines $json
    is_clean pipeline "$prog" --cpu skylake $json
    is_clean pipeline "$prog" --cpu skylake 'spin*' --timeline $json
    for by in function line loop module address thread; do is_clean report samples --by $by $json; done
    is_clean report samples --tree --focus 'spin*' $json
    is_clean annotate samples --function 'spin*' $json
    is_clean profile show counts $json
    is_clean events trace $json
    for summary in calls threads; do is_clean events trace --summary $summary $json; done
done
