# What `hone view` writes, opens and refuses.
. "$TESTS/view/common.bash"

umask 022
gcc -O2 -g "$HERE/programs/named.c" -o named
echo 'main;work 3' >a.folded

# A desktop gets the page, by its whole path.
mkdir bin
mkfifo opened
printf '#!/bin/sh\necho "$@" >"%s/opened"\n' "$PWD" >bin/xdg-open
chmod +x bin/xdg-open
DISPLAY=:99 PATH=$PWD/bin:$PATH expect_status 0 hone view a.folded -o '-my page.html'
expect_equal "$(cat opened)" "$(pwd -P)/-my page.html"
expect_match 'wrote -my page.html$' stderr
DISPLAY=:99 PATH=$PWD/bin:$PATH expect_status 0 hone view a.folded --no-open
expect_match 'wrote report.html; open it' stderr
PATH=$PWD/bin:$PATH expect_status 0 hone view a.folded
expect_match 'wrote report.html; open it' stderr

# The same files give the same page, which is no more readable than they are.
expect_same_file report.html './-my page.html'
expect_equal "$(stat -c %a report.html)" 644
chmod 600 a.folded
hone view -q a.folded
expect_equal "$(stat -c %a report.html)" 600
hone view -q - <a.folded
expect_equal "$(stat -c %a report.html)" 600
(umask 077 && cp "$HERE/programs/named.c" private.c)
gcc -O2 -g private.c -o public
hone view -q public
expect_equal "$(stat -c %a report.html)" 600
hone view -q public --no-source
expect_equal "$(stat -c %a report.html)" 644

# --view keeps the command's status, and a bare `hone view` takes the last recording.
expect_status 3 hone record -F 4000 -o last.data --view -- sh -c './named 20000000; exit 3'
mv report.html recorded.html
hone view -q
data_of report.html >data
expect_json '.runs[0] | .kind == "samples" and (.path | endswith("last.data"))' data
rm report.html
expect_status 3 hone record -F 1 -o empty.data --view -- sh -c 'exit 3'
expect_match 'too little ran' stderr
expect_no_file report.html
expect_status 3 hone stat -e task-clock --view -- sh -c 'exit 3'
data_of report.html >data
expect_json '.counters[0].rows[0].event == "task-clock"' data

# Source goes in unless it is refused, and may have moved.
data_of recorded.html >data
expect_match 'value = value \* value' data
hone view -q last.data --no-source
data_of report.html >data
expect_no_match 'value = value' data
mkdir old
cp "$HERE/programs/named.c" old
gcc -O2 -g old/named.c -o moved
mv old new
hone view -q moved
data_of report.html >data
expect_json 'any(.runs[0].files[]; .missing | strings | test("--source-dir"))' data
hone view -q moved --source-dir new
data_of report.html >data
expect_match 'value = value \* value' data

# A profile finds its program among the files.
hone instrument -q named
expect_error 'named.nprof: the profile is empty' hone view named.nprof
./named.instr 10
mv named elsewhere
expect_error 'named.nprof: is the profile of .*named, which cannot be read' hone view named.nprof
hone view -q named.nprof elsewhere
data_of report.html >data
expect_json '.runs[0].routines | any(.name == "placeholder" and .calls == 1)' data

# A refusal leaves the last page alone.
cp report.html before.html
head -c 300 elsewhere >short
echo '{"format": "hone-counts", "version": 1, "rows": [' >cut.json
expect_error 'missing: No such file' hone view a.folded missing
expect_error '^hone: .*short: ' hone view short
expect_error '^hone: .*cut.json: ' hone view cut.json
echo 'event,count' >a.csv
expect_error 'a.csv: is not a recording, profile, trace or binary' hone view a.csv
expect_error '^hone: .*new' hone view new
expect_error 'a.folded: the output would replace an input' hone view a.folded -o a.folded
expect_error 'nonsense' hone view a.folded --cpu nonsense
expect_error 'nowhere/page.html' hone view a.folded -o nowhere/page.html
expect_error 'cannot go to standard output' hone view a.folded -o -
expect_status 2 hone view a.folded --from soon
expect_same_file report.html before.html
