# shellcheck shell=bash
. "$TESTS/lib.sh"

# works_from PREFIX: with nothing but what is installed there, hone tunes and fdpr optimizes.
works_from() {
    local bin=$1/bin
    build work.c
    ./prog >expected
    "$bin/hone" tune -q --no-measure --named-only --binary prog -- ./prog
    same_output "$bin/hone" run -q hone.out -- ./prog
    "$bin/fdpr" -q -p prog -x ./prog.instr
    same_output
    expect_status 0 "$bin/fdprpro" -V
    MANPATH=$1/share/man man hone-tune >page
    expect_match --no-measure page
    test -s "$1/share/bash-completion/completions/fdpr"
    test -s "$1/share/doc/hone/tune.md"
}
