# -fdir, FDPR_PROF_DIR and FDPR_PROF_NAME decide which profile is counted into.
. "$TESTS/cli/fdpr/common.bash"

fdprpro -a instr prog -fdir 'usual place'
mkdir other
profiles=({'usual place',other}/{prog.nprof,renamed} prog.nprof)
for profile in "${profiles[@]:1:3}"; do cp prog.nprof "$profile"; done
counts() { for profile in "${profiles[@]}"; do calls_of collatz "$profile"; done | xargs; }

same_output env FDPR_PROF_DIR= FDPR_PROF_DIRT=other XFDPR_PROF_NAME=renamed ./prog.instr
expect_equal "$(counts)" '1 0 0 0 0'
same_output env FDPR_PROF_NAME=renamed ./prog.instr
expect_equal "$(counts)" '1 1 0 0 0'
same_output env "LARGE=$(printf '%9000s' '')" FDPR_PROF_DIR=other ./prog.instr
expect_equal "$(counts)" '1 1 1 0 0'
same_output env "FDPR_PROF_DIR=$PWD/other/" FDPR_PROF_NAME=renamed ./prog.instr
expect_equal "$(counts)" '1 1 1 1 0'
same_output env "FDPR_PROF_NAME=$PWD/prog.nprof" ./prog.instr
expect_equal "$(counts)" '1 1 1 1 1'

runs_on_with_one_warning env FDPR_PROF_DIR=nowhere ./prog.instr
expect_match 'nowhere/prog.nprof: the profile is missing' stderr
runs_on_with_one_warning env "FDPR_PROF_DIR=$(printf '%9000s' '')" ./prog.instr
expect_equal "$(counts)" '1 1 1 1 1'

fdprpro -a opt prog -fdir 'usual place'
same_output
FDPR_PROF_DIR=other hone tune -q --no-measure --named-only --binary prog -- ./prog
expect_equal "$(calls_of collatz hone.out/profiles/prog.nprof)" 1
