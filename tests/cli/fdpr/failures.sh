# Failed training fails the run, and wrong usage is one line.
. "$TESTS/cli/fdpr/common.bash"

script train './prog.instr; exit 3'
expect_error '^fdpr: ./train: the training command failed with status 3' fdpr -p prog -x ./train
rm prog.nprof
expect_error 'command not found' fdpr -p prog -x no-such-workload
expect_error 'the profile is empty' fdpr -123 -p prog -x ./prog
expect_error 'prog: the output would replace an input' fdpr -a instr prog --log prog
expect_error '^fdprpro: missing: No such file' fdprpro -a instr missing
expect_no_file prog.fdpr

wrong() {
    expect_status 2 fdpr "${@:2}"
    expect_lines 1 stderr
    expect_match "$1.*'fdpr --help'" stderr
}
wrong 'name a program'
wrong 'name a program before -x' -x ./train -p prog
wrong 'give -a instr' prog
wrong 'instr or opt' -a optimise prog
wrong "did you mean '--optimize'" --optimise prog
wrong 'needs a training command' -12 prog
wrong 'need training between' -1 -3 prog
wrong 'takes a number' -a opt -isf prog
wrong 'needs a value' -p prog -x
wrong 'name one program' -a instr prog other
