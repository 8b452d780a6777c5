# A source file that is not UTF-8 gets a warning, and costs no report.
. "$TESTS/lib.sh"

sed 's/MARK/caf\xe9/' "$HERE/programs/spin.c" >spin.c
build "$PWD/spin.c" -g
hone record -q -e cpu-clock -F 4000 -o samples -- ./prog

# listings SHOWN WARNING
listings() {
    local command
    for command in 'annotate samples --function spin' 'report samples --by line' 'inspect prog --disasm spin'; do
        # shellcheck disable=SC2086
        expect_status 0 hone $command
        expect_match "$1" stdout
        expect_match "spin.c: $2.*save .* as UTF-8" stderr
    done
}

listings 'sum \+= leaf.*caf\?' 'line 11 is not UTF-8'
iconv -t UTF-16 "$HERE/programs/spin.c" >spin.c
listings spin 'is not a text file'
