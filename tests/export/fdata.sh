# Counts survive a trip through BOLT's format, however the text was saved.
. "$TESTS/profile/common.bash"

build shop.c
train
hone export prog.nprof --format fdata -o prog.fdata
expect_match '^1 sell [0-9a-f]+ 1 price_of 0 0 8000$' prog.fdata
expect_match '^1 sell [0-9a-f]+ 1 discount/1 0 0 [0-9]+$' prog.fdata
expect_match '^0 \[unknown\] 0 1 main 0 0 1$' prog.fdata

expect_status 0 hone profile show prog.fdata --binary prog --json
expect_json '.matched_share == 1' stdout
for name in price_of sell boxes; do
    same_edges $name prog.fdata --binary prog
done
optimize -f prog.fdata -o plain
same_output ./plain

{
    printf '\xef\xbb\xbf# saved elsewhere\r\n\r\n'
    sed 's|discount/1|discount/shop.c/1|; s/$/  # seen\r/' prog.fdata
} >windows
optimize -f windows
expect_same_file prog.fdpr plain
expect_error 'save it as UTF-8' hone optimize prog -f <(iconv -t UTF-16 prog.fdata)

# A function that was called, with no record of its own, is not taken to be cold.
grep -v '^1 price_of ' prog.fdata >partial
expect_status 0 hone profile show partial --binary prog --blocks --function price_of --json
expect_json 'all(.rows[]; .count > 0)' stdout

expect_error 'prog.fdata: .*--binary' hone profile show prog.fdata
expect_error 'is not a profile' hone optimize prog -f "$HERE/programs/shop.c"
expect_error 'prog: is not a profile' hone optimize prog -f prog
printf '1 main 0 1 main 4 0 1\r\n\r\n1 main 0 1 ma' >shorter
expect_error 'shorter: line 3 ' hone optimize prog -f shorter
build -o other shop.c -O0
expect_error 'prog.fdata: only [0-9]+% of it fits other' hone optimize other -f prog.fdata
