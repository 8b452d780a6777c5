# A set-id program counts into its own profile, whatever its caller's environment says.
. "$TESTS/cli/fdpr/common.bash"

((EUID == 0)) || skip "only root can give a file to another group"
cp "$(command -v id)" probe
fdpr -a instr prog
chgrp 65534 probe prog.instr
chmod g+s probe prog.instr
[[ $(./probe -g) == 65534 ]] || skip "set-id bits have no effect here"

cp prog.nprof other
same_output env FDPR_PROF_NAME=other ./prog.instr
expect_equal "$(calls_of collatz) $(calls_of collatz other)" '1 0'
