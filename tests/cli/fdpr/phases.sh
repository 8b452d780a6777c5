# The three phases, together and apart, in each of their spellings.
. "$TESTS/cli/fdpr/common.bash"

script train './prog.instr >/dev/null; printf "%s\n" "$@" >arguments'
start_afresh() {
    same_output
    has_symbol collatz
    rm prog.instr prog.nprof prog.fdpr
}

fdpr -a instr prog
same_output ./prog.instr
fdpr -a opt -f prog.nprof -O3 prog
start_afresh

fdpr -O2 -p prog -x ./train -o 'two words' -3
expect_equal "$(cat arguments)" $'-o\ntwo words\n-3'
start_afresh

fdpr -1 -p prog
expect_no_file prog.fdpr
fdpr -2 -p prog -x train
fdpr -2 -p prog -x './prog.instr | cat'
expect_equal "$(calls_of collatz)" 2
fdpr --train ./train --reset prog
expect_equal "$(calls_of collatz)" 1
expect_no_file prog.fdpr
fdpr -23 -p prog -x ./train
expect_equal "$(calls_of collatz)" 2
start_afresh

fdpr -12 -p prog -x ./train
fdpr -3 -p prog
start_afresh

# shellcheck disable=SC2016
script workload '"$1"'
fdpr --instrument prog
expect_equal "$(calls_of collatz)" 0
fdpr --instrument counting --train ./workload --optimize --profile-file=p --output-file fast -- prog
expect_equal "$(calls_of collatz p)" 1
same_output ./counting
same_output ./fast
