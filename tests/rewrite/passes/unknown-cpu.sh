# An unknown CPU is refused, with the names that are known.
. "$TESTS/rewrite/passes/common.bash"

build jumps.c jumps.S
train
expect_error 'z80.*not known.*skylake' hone optimize prog --cpu z80
expect_no_file prog.fdpr
