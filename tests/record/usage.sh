# The command runs as it would alone, a mistake loses nothing, and --again repeats the last run.
. "$(dirname "$0")/common.bash"
need_sampling
rm -r probe.data state

expect_error 'no recording to repeat' hone record --again
expect_status 7 hone record -- sh -c 'cat; exit 7' <<<hello
expect_equal "$(cat stdout)" hello
expect_equal "$(stat -c %a hone.data)" 600
# shellcheck disable=SC2016
expect_status 139 hone record -- sh -c 'kill -SEGV $$'
state='grep -E "^Sig(Blk|Ign)" /proc/self/status; ulimit -n; ls /proc/self/fd'
expect_equal "$(hone record -q -- sh -c "$state")" "$(sh -c "$state")"

cp hone.data before
expect_status 127 hone record -- no-such-command
expect_status 2 hone record
expect_status 2 hone record -a -p 1
expect_status 2 hone record -F 10 -c 10 -- true
expect_error 'no-such-event' hone record -e no-such-event -- touch ran
expect_error 'missing/out: cannot write' hone record -o missing/out -- touch ran
expect_no_file ran
expect_same_file hone.data before
hone record -q -- true
expect_same_file hone.data.old before

# A signal goes on to the command, whose answer is awaited.
patient='trap "exit 5" TERM; touch ready; while :; do sleep 0.05; done'
"$HONE" record -q -- sh -c "$patient" &
wait_until test -e ready
kill -TERM $!
expect_status 5 wait $!

build shapes.c
# shellcheck disable=SC2016
hone record -q -o 'my run' --stack 0 -- sh -c 'echo "$1" >>runs; ./prog plain' sh 'two  words'
hone report --json >last.json
expect_json 'any(.rows[]; .name == "spin")' last.json
expect_status 0 hone record --again
expect_match "again: sh -c 'echo .* plain' sh 'two  words'\$" stderr
expect_equal "$(cat runs)" $'two  words\ntwo  words'
fold 'my run'
expect_no_match 'main;' stacks
hone record -q --again --stack 8
fold 'my run'
expect_samples 15 ';main;plain;spin'

# When the file cannot grow, the command still finishes.
expect_error 'full.data: cannot write' prlimit --fsize=300 "$HONE" record -q -o full.data -- \
    sh -c 'until find . -name full.data -size 300c | grep -q .; do ./prog clocks plain; done; touch finished'
test -e finished
