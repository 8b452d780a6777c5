# Export needs a known format and the very binary, and overwrites no input.
. "$TESTS/profile/common.bash"

build shop.c
hone instrument -q prog
expect_error 'the profile is empty' hone export prog.nprof --format fdata
./prog.instr >/dev/null

expect_status 2 hone export prog.nprof
expect_status 2 hone export prog.nprof --format calgrind
expect_match "'callgrind'" stderr
expect_error 'prog.nprof: the output would replace an input' hone export prog.nprof --format fdata -o prog.nprof
expect_error 'prog: is a program' hone export prog.nprof --format fdata -o prog

mv prog moved
expect_error 'prog.nprof: .*--binary' hone export prog.nprof --format fdata -o out
build shop.c -DEDITED
expect_error 'another binary' hone export prog.nprof --format fdata -o out
expect_no_file out
hone export prog.nprof --format fdata --binary moved -o out
expect_match ' price_of ' out
