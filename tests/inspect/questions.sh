# --lines takes lists as any editor saves them, answers as it reads, and names a bad line.
. "$TESTS/api/common.bash"

build shop.c orders.c -g
total=$(start_of total prog)
main=$(start_of main prog)
printf '%s\n' "$total" "$main" >plain
hone inspect prog --lines <plain >expected
expect_match "^$total  /.*/orders.c:[0-9]+:[0-9]+  total\$" expected

printf '\xef\xbb\xbf%s\r\n\r\n# a comment\r\n  %s ' "${total#0x}" "${main^^}" >windows
hone inspect prog --lines <windows >answers
diff expected answers
iconv -t UTF-16 <plain >wide
expect_error 'save it as UTF-8' hone inspect prog --lines <wide
expect_error 'line 1 is not UTF-8' hone inspect prog --lines <<<$'caf\xe9.c:1'
expect_error 'line 1 is longer than the limit' hone inspect prog --lines </dev/zero
expect_status 0 hone inspect prog --lines --json </dev/null
expect_json '.rows == []' stdout

printf '%s\n' "$total" 'to"tal' 0x11112222333344445 "$main" >mixed
expect_error 'line 2: is not an address' hone inspect prog --lines --json <mixed
expect_json '[.rows[].reason] == [null, "not-an-address", "not-an-address", null]' stdout
expect_json '[.rows[] | keys - ["detail"]] | unique | length == 1' stdout
expect_status 0 hone inspect prog --lines --json <<<0
expect_json '.rows[0] | [.file, .line, .column] == [null, null, null]' stdout

coproc hone inspect prog --lines
echo "$total" >&"${COPROC[1]}"
read -r answer <&"${COPROC[0]}"
expect_equal "$answer" "$(head -n 1 expected)"
input=${COPROC[1]}
exec {input}>&-
wait

expect_status 2 hone inspect prog --loops --lines
expect_status 2 hone inspect prog --dot
expect_status 2 hone inspect prog --cfg total --dot --json
expect_error 'no function named weigh' hone inspect prog --cfg weigh
expect_error 'is not code' hone inspect prog --cfg "$(start_of factor prog)"

# A source is found by its real path after a build in another folder.
mkdir -p tree/src tree/build/deep
cp "$HERE"/programs/{shop.c,orders.c,scale.h} tree/src
(cd tree/build/deep && gcc -g -o prog ../../src/{shop,orders}.c)
printf "%s:$(line_of LOOP orders.c)\n" {"$(pwd -P)/tree",tree,../..,deep}/src/orders.c |
    expect_status 0 hone inspect tree/build/deep/prog --lines --json
expect_json '[.rows[].reason] == [null, null, null, "no-line"]' stdout
