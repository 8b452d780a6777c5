# A missing, empty, foreign or damaged profile gets one line, status 1, and no output.
. "$TESTS/tune/common.bash"

build work.c
build -o other picky.c
expect_error 'prog.nprof: no such profile' hone optimize prog

hone instrument -q prog
expect_error 'prog.nprof' hone optimize prog

hone instrument -q other
./other.instr >/dev/null
expect_error 'other.nprof' hone optimize prog -f other.nprof

head -c 20 other.nprof >cut.nprof
expect_error 'cut.nprof' hone optimize prog -f cut.nprof
expect_error 'cut.nprof' hone profile show cut.nprof
expect_error 'prog' hone profile reset prog
expect_no_file prog.fdpr
