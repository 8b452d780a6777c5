# A program counts under a filter that allows only its original's system calls, whether it inherits
# the filter or installs it.
. "$TESTS/lib.sh"

build confine.c -o confine
./confine /bin/true || (($? != 77)) || skip "seccomp filters are forbidden here"

build counting.c
expect_status 0 ./confine ./prog plain 1 100
hone instrument prog
expect_status 0 ./confine ./prog.instr plain 1 100
expect_equal "$(calls_of tick)" 100

truncate -s -4096 prog.nprof
expect_status 0 ./confine ./prog.instr plain 1 100
rm prog.nprof
expect_status 0 ./confine ./prog.instr plain 1 100

build confines-itself.c
expect_status 0 ./prog
hone instrument prog
expect_status 0 ./prog.instr
expect_equal "$(calls_of tick)" 200
