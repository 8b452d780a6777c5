# Annotations give the report's costs beside the real source and objdump's instructions.
. "$TESTS/report/common.bash"

mkdir src
{
    printf '\xef\xbb\xbf'
    sed 's/$/\r/' "$HERE/programs/split.c"
} >src/split.c
build "$PWD/src/split.c" -g
record -- ./prog 400
report
self=$(sum self '.name == "heavy"')
in_stir=$(sum self '.name == "stir"')

hone annotate --function heavy --json >rows
for kind in line instruction loop; do
    expect_true "$(sum self ".kind == \"$kind\"") <= $self"
    expect_true "$(sum self ".kind == \"$kind\"") * 10 > $self * 9"
done
expect_json '[.rows[] | select(.kind == "line")] | max_by(.self).text | endswith("// heavy")' rows
expect_rows 'select(.kind == "loop") | "\(.line):\(.depth)"' \
    "$(line_of outer split.c):1 $(line_of heavy split.c):2"
expect_rows 'select(.kind == "instruction" and (.text | test("nop|xchg") | not)).address' \
    "$(objdump -d --no-show-raw-insn --disassemble=heavy prog |
        awk '/^ +[0-9a-f]+:/ && !/nop|xchg/ { printf "%s0x%s", gap, substr($1, 1, length($1) - 1); gap = " " }')"

hone annotate --function stir --json >rows
expect_equal "$(sum self '.kind == "instruction"')" "$in_stir"
expect_equal "$(sum self ".kind == \"line\" and .line == $(line_of stir split.c)")" "$in_stir"

# With no name, the costliest.
expect_status 0 hone annotate
expect_lines 0 stderr
expect_match "^ *[0-9.]+% +[0-9.]+% +$(line_of heavy split.c)  .*// heavy$" stdout
expect_match "│ ┌ loop at split.c:$(line_of heavy split.c)$" stdout
expect_match '│ │ imul' stdout

hone annotate --function main --disasm >stdout
expect_match '[678][0-9]\.[0-9]% .* call.*<heavy>' stdout
expect_no_match '// call' stdout

mv src moved
expect_status 0 hone annotate --source
expect_match 'split.c: not found; .*--source-dir' stderr
expect_status 0 hone annotate --source --function '[hl]*[yt]'
expect_equal "$(grep -c 'split.c: not found' stderr)" 1
hone annotate --source --source-dir moved >stdout
expect_match '// heavy$' stdout
expect_no_match 'imul' stdout

expect_error "no sample is in a function named 'absent'" hone annotate --function absent
