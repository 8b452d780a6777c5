# Every format is read by a real reader, holds the same counts, and keeps odd text as text.
. "$TESTS/stat/common.bash"
mock_machine
pmu cpu 4
echo '4 7 1234567 5 5' >counters
odd=$'<b>&"\'\x01\xff'
save() { mocked stat -q -e "cpu/config=7,name==$odd/,cycles" -I 100000 "$@" -- true "$odd"; }
name="=<b>&\"'??"

for file in a.json a.csv a.xml a.html a.txt a.other; do
    save -o $file >stdout
    expect_lines 0 stdout
done
expect_json '.format == "hone-counts" and .version == 1 and (.command | length) == 2' a.other
expect_json '[.rows[].count] == [1234567, null] and [.intervals[].rows[].count] == [1234567, null]' a.json
expect_match '1,234,567' a.txt

expect_equal "$(xmllint --xpath 'string(/counts/row[1]/@event)' a.xml)" "$name"
expect_equal "$(xmllint --xpath 'concat(//interval/row/@count, " ", count(/counts/row/@count))' a.xml)" '1234567 1'
expect_equal "$(xmllint --xpath 'concat(//td[1], " ", //td[2], " ", //tr[3]/td[2])' a.html)" "$name 1,234,567 unavailable"
expect_equal "$(xmllint --xpath 'concat(count(//b), count(//rect))' a.html)" 01

python3 -c 'import csv, json; print(json.dumps(list(csv.DictReader(open("a.csv")))))' >out
expect_json '[.[] | [.time != "", .count]] == [[true, "1234567"], [true, ""], [false, "1234567"], [false, ""]]' out
expect_equal "$(jq -r '.[0].event' out)" "'$name"

save --format csv >out
expect_equal "$(cut -d, -f3-4 out)" "$(cut -d, -f3-4 a.csv)"
expect_status 2 save --format yaml
expect_error 'no/a.json' mocked stat -o no/a.json touch ran
expect_no_file ran
