# Wrong usage is one line and status 2, with a suggestion where there is one.
. "$TESTS/lib.sh"

wrong() {
    local pattern=$1
    shift
    expect_status 2 hone "$@"
    expect_lines 1 stderr
    expect_lines 0 stdout
    expect_match "$pattern" stderr
}

wrong 'name a command'
wrong "did you mean 'optimize'" optimise prog
wrong "did you mean 'profile show'" profile shwo p
wrong "did you mean '--no-measure'" tune --no-mesure -- true
wrong "did you mean 'split-cold'" optimize prog --disable align,split-clod
wrong 'from 1 to 3' optimize prog -O4
wrong 'takes a number' compare -n 3x true true
wrong 'needs a value' instrument prog -o
wrong 'takes no value' instrument prog --exact=yes
wrong 'given twice' optimize prog -o a -o b
wrong 'at least 6 rounds' tune --search -n 2 -- true
wrong 'cannot go with' tune --search --no-measure -- true
wrong 'needs IN' instrument
wrong "unexpected argument 'b'" instrument a b
wrong 'needs a command to run' tune --
wrong 'needs a command to run' run hone.out
wrong 'uses no profile' optimize prog --stress 1 -f p
